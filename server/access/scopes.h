// The names of scopes, and the roles that are presets over them.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "server/access/caller.h"

namespace voxelforge::server {

/// The scopes of a role, which may be empty, together with some more. INVALID_ARGUMENT, with the
/// valid names, for a name that is not known.
absl::StatusOr<Scopes> grantedScopes(const std::string& role,
                                     const std::vector<std::string>& scopeNames);

bool isScopeName(const std::string& name);
std::vector<std::string> scopeNames(Scopes scopes);

/// PERMISSION_DENIED unless the caller has the scope. `subject` is what needs it.
absl::Status require(const Caller& caller, Scope scope, absl::string_view subject);

}  // namespace voxelforge::server
