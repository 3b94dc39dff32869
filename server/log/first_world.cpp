#include "server/log/first_world.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "VoxelForgeCore/tile.h"

namespace voxelforge::server {
namespace {

absl::StatusOr<core::ResolvedWorldSnapshot> compileStored(const StoredWorld& world) {
  const auto findAsset = [&](std::uint64_t hash) {
    const auto found = std::ranges::lower_bound(world.assets, hash, {}, &core::Asset::hash);
    return found != world.assets.end() && found->hash() == hash ? *found : core::Asset();
  };
  std::string error;
  std::optional<core::ResolvedWorldSnapshot> snapshot = core::ResolvedWorldSnapshot::FromJson(
      world.snapshotJson, std::nullopt, {.findAsset = findAsset}, error);
  if (!snapshot) {
    return absl::DataLossError("its world file is damaged, or from a newer release: " + error);
  }
  if (snapshot->fingerprint() != world.identity.fingerprint) {
    return absl::DataLossError(absl::StrCat(
        "its world file gives the fingerprint ", core::formatHash(snapshot->fingerprint()),
        " in place of ", core::formatHash(world.identity.fingerprint)));
  }
  return *std::move(snapshot);
}

absl::StatusOr<core::ResolvedWorldSnapshot> chooseFirstWorld(
    const StoreSource& source, const core::ResolvedWorldSnapshot& file, OtherTerrain otherTerrain) {
  const StoredWorld& world = source.world;
  const absl::Status isFirst = checkTerrain(world.identity, file.fingerprint());
  // Once there is a revision, rolling it back must give the very file that it replaced.
  const bool mayRenew = source.revisedFingerprints.empty() && file.assets() == world.assets;
  if (isFirst.ok() && (mayRenew || file.toJson() == world.snapshotJson)) {
    return file;
  }
  if (!isFirst.ok() && otherTerrain == OtherTerrain::refuse &&
      std::ranges::count(source.revisedFingerprints, file.fingerprint()) == 0) {
    return isFirst;
  }
  return compileStored(world);
}

}  // namespace

absl::StatusOr<core::ResolvedWorldSnapshot> firstWorldOf(
    const absl::StatusOr<StoreSource>& source, const std::string& storeName,
    const std::optional<core::ResolvedWorldSnapshot>& file, OtherTerrain otherTerrain) {
  if (absl::IsNotFound(source.status())) {
    if (file) {
      return *file;
    }
    return absl::NotFoundError(absl::StrCat(source.status().message(), "; give --world"));
  }
  if (!source.ok()) {
    return source.status();
  }
  absl::StatusOr<core::ResolvedWorldSnapshot> first =
      file ? chooseFirstWorld(*source, *file, otherTerrain) : compileStored(source->world);
  return first.ok() ? first : locatedAt(storeName, first.status());
}

}  // namespace voxelforge::server
