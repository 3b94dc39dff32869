#include "server/access/scopes.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <span>

namespace voxelforge::server {
namespace {

using enum Scope;

/// In the order of `Scope`.
constexpr std::array kScopeNames = {"view",          "past",     "snapshot",        "log",
                                    "edit",          "undo",     "edit_for_others", "automatic",
                                    "any_material",  "routes",   "rollback",        "moderate",
                                    "ignore_claims", "upload",   "preview",         "revise",
                                    "heal",          "unlimited"};
static_assert(kScopeNames.size() == static_cast<std::size_t>(unlimited) + 1);

constexpr std::array kRoleNames = {"viewer", "player", "automation", "admin"};
constexpr std::array kRoleScopes = {Scopes{view}, Scopes{view, edit},
                                    Scopes{view, past, snapshot, log, edit, editForOthers,
                                           automatic, anyMaterial, routes, upload, preview, heal},
                                    Scopes::all()};

absl::StatusOr<std::size_t> indexOf(const char* kind, std::span<const char* const> names,
                                    const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    return absl::InvalidArgumentError(absl::StrCat("there is no ", kind, " \"",
                                                   absl::Utf8SafeCEscape(name), "\"; the ", kind,
                                                   "s are ", absl::StrJoin(names, ", ")));
  }
  return found - names.begin();
}

}  // namespace

absl::StatusOr<Scopes> grantedScopes(const std::string& role,
                                     const std::vector<std::string>& scopeNames) {
  Scopes scopes;
  if (!role.empty()) {
    const absl::StatusOr<std::size_t> index = indexOf("role", kRoleNames, role);
    if (!index.ok()) {
      return index.status();
    }
    scopes = kRoleScopes[*index];
  }
  for (const std::string& name : scopeNames) {
    const absl::StatusOr<std::size_t> index = indexOf("scope", kScopeNames, name);
    if (!index.ok()) {
      return index.status();
    }
    scopes.add(static_cast<Scope>(*index));
  }
  return scopes;
}

bool isScopeName(const std::string& name) { return indexOf("scope", kScopeNames, name).ok(); }

std::vector<std::string> scopeNames(Scopes scopes) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < kScopeNames.size(); ++index) {
    if (scopes.has(static_cast<Scope>(index))) {
      names.emplace_back(kScopeNames[index]);
    }
  }
  return names;
}

absl::Status require(const Caller& caller, Scope scope, absl::string_view subject) {
  if (caller.scopes.has(scope)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(absl::StrCat(subject, " needs the scope \"",
                                                  kScopeNames[static_cast<std::size_t>(scope)],
                                                  "\", which the token does not grant"));
}

}  // namespace voxelforge::server
