// Each kind of action's rules, digest and JSON.
#pragma once

#include <cstdint>
#include <string>

#include "VoxelForgeCore/edit_log.h"
#include "edit/line_parts.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {

/// Seeds an action's digest, where brushes have 0. Stored digests depend on these numbers.
enum class ActionSeed : std::uint64_t {
  addRoute = 1,
  removeRoute = 2,
  rollback = 3,
  addClaim = 4,
  removeClaim = 5,
  addBan = 6,
  removeBan = 7,
  addAsset = 8,
  revise = 9,
};

template <typename... Words>
std::uint64_t hashAction(ActionSeed seed, Words... words) {
  return hashWords(static_cast<std::uint64_t>(seed), words...);
}

/// Whether a change's one key is `add` rather than `remove`. Throws InputError.
inline bool isAddition(const JsonValue& json) {
  json.allowKeys({"add", "remove"});
  const bool adds = findGiven(json, "add").has_value();
  if (adds == findGiven(json, "remove").has_value()) {
    json.fail(R"(expected exactly one of "add" and "remove")");
  }
  return adds;
}

// Read the value of the line's key of that name. The result is not yet normalised.
Action readRouteAction(const JsonValue& json);
Action readRollbackAction(const JsonValue& json);
Action readClaimAction(const JsonValue& json);
Action readBanAction(const JsonValue& json);
Action readAssetAction(const JsonValue& json);
Action readRevisionAction(const JsonValue& json);

// Round and check. They throw InputError.
void normalize(AddRoute& action);
void normalize(RemoveRoute& action);
void normalize(Rollback& action);
void normalize(AddClaim& action);
void normalize(RemoveClaim& action);
void normalize(AddBan& action);
void normalize(RemoveBan& action);
void normalize(AddAsset& action);
void normalize(Revise& action);

// No digest covers an author's name.
std::uint64_t digestOf(std::uint64_t sequence, const AddRoute& action);
std::uint64_t digestOf(std::uint64_t sequence, const RemoveRoute& action);
std::uint64_t digestOf(std::uint64_t sequence, const Rollback& action);
std::uint64_t digestOf(std::uint64_t sequence, const AddClaim& action);
std::uint64_t digestOf(std::uint64_t sequence, const RemoveClaim& action);
std::uint64_t digestOf(std::uint64_t sequence, const AddBan& action);
std::uint64_t digestOf(std::uint64_t sequence, const RemoveBan& action);
std::uint64_t digestOf(std::uint64_t sequence, const AddAsset& action);
std::uint64_t digestOf(std::uint64_t sequence, const Revise& action);

// The action as a member of a line, as in `"route":{"remove":"mine"}`.
std::string memberOf(const AddRoute& action);
std::string memberOf(const RemoveRoute& action);
std::string memberOf(const Rollback& action);
std::string memberOf(const AddClaim& action);
std::string memberOf(const RemoveClaim& action);
std::string memberOf(const AddBan& action);
std::string memberOf(const RemoveBan& action);
std::string memberOf(const AddAsset& action);
std::string memberOf(const Revise& action);

}  // namespace VoxelForgeCore::detail
