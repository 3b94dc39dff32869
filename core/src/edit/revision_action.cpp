// Revisions as entries of the log.
#include <algorithm>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "VoxelForgeCore/snapshot.h"
#include "VoxelForgeCore/tile.h"
#include "edit/action.h"
#include "json/writer.h"

namespace VoxelForgeCore {

Action detail::readRevisionAction(const JsonValue& json) {
  json.allowKeys({"world_file", "fingerprint", "reason"});
  Revise revision{json.require("world_file").hash(), json.require("fingerprint").hash()};
  if (const std::optional<JsonValue> reason = findGiven(json, "reason")) {
    revision.reason = reason->string(kMaxReasonBytes);
  }
  return revision;
}

void detail::normalize(Revise& action) {
  checkText("revision.reason", action.reason, kMaxReasonBytes);
  if (action.worldFile == 0) {
    throw InputError("revision.world_file", "expected the hash of an asset");
  }
}

std::uint64_t detail::digestOf(std::uint64_t sequence, const Revise& action) {
  return hashAction(ActionSeed::revise, sequence, action.worldFile, action.fingerprint,
                    hashBytes(action.reason));
}

std::string detail::memberOf(const Revise& action) {
  OrderedJson json{{"world_file", formatHash(action.worldFile)},
                   {"fingerprint", formatHash(action.fingerprint)}};
  if (!action.reason.empty()) {
    json["reason"] = action.reason;
  }
  return R"("revision":)" + json.dump();
}

bool belongsToRevision(const EditRequest& request) {
  const auto* addition = actionAs<AddAsset>(request);
  return addition != nullptr ? !addition->asset.stamp() : actionAs<Revise>(request) != nullptr;
}

std::optional<RevisionPlan> planRevision(const ResolvedWorldSnapshot& current,
                                         const ResolvedWorldSnapshot& next, std::string reason,
                                         std::string& error) {
  const std::optional<Asset> worldFile = Asset::pack(next.toJson(), error);
  if (!worldFile) {
    error = "the resolved world file is too large for a revision: " + error;
    return std::nullopt;
  }
  RevisionPlan plan{.revision = {worldFile->hash(), next.fingerprint(), std::move(reason)}};
  for (const Asset& asset : next.assets()) {
    if (!std::ranges::binary_search(current.assets(), asset.hash(), {}, &Asset::hash)) {
      plan.assets.push_back({asset});
    }
  }
  plan.assets.push_back({*worldFile});
  return plan;
}

}  // namespace VoxelForgeCore
