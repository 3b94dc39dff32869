#include "server/log/stored_world.h"

#include <absl/strings/str_cat.h>

#include "VoxelForgeCore/tile.h"

namespace voxelforge::server {

StoredWorld StoredWorld::from(const core::ResolvedWorldSnapshot& snapshot, std::uint64_t worldId) {
  return {{worldId, snapshot.fingerprint()}, snapshot.toJson()};
}

absl::Status checkSchemaVersion(std::uint64_t version) {
  if (version >= 1 && version <= kSchemaVersion) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "its tables are version ", version, ", and this release reads versions 1 to ", kSchemaVersion,
      version > kSchemaVersion ? "; use the newer release that wrote them" : ""));
}

absl::Status checkTerrain(const core::WorldIdentity& stored, std::uint64_t fingerprint) {
  if (stored.fingerprint == fingerprint) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "it was made from other terrain: its fingerprint is ", core::formatHash(stored.fingerprint),
      " and this world's is ", core::formatHash(fingerprint),
      "; use the world file and seed that it was made from, keep this world elsewhere, "
      "or export the log and carry it over with `replay --rebase`"));
}

absl::Status holdsNoWorldError() { return absl::NotFoundError("it holds no world"); }

absl::Status holdsWorldError() { return absl::AlreadyExistsError("it already holds a world"); }

absl::Status locatedAt(const std::string& place, const absl::Status& status) {
  return {status.code(), absl::StrCat(place, ": ", withDetail(status).message())};
}

}  // namespace voxelforge::server
