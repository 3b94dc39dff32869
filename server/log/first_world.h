// Which world file a store's log starts from, given the one that its host names.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "server/log/stored_world.h"

namespace voxelforge::server {

/// What to do about a file with terrain that is neither the store's first nor a revision's.
enum class OtherTerrain { refuse, ignore };

/// Chooses the snapshot to open a store with, given the result of reading the store. It is `file`
/// if the store is new, or if the store has no revision and the file changes only names, colours
/// and the like. Otherwise it is the store's own. This function's errors start with `storeName`.
absl::StatusOr<core::ResolvedWorldSnapshot> firstWorldOf(
    const absl::StatusOr<StoreSource>& source, const std::string& storeName,
    const std::optional<core::ResolvedWorldSnapshot>& file,
    OtherTerrain otherTerrain = OtherTerrain::refuse);

}  // namespace voxelforge::server
