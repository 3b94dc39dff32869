// Which world file a store's log starts from, given the one that its host names.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "server/log/stored_world.h"

namespace voxelforge::server {

/// What to do about a file with terrain that is neither the store's first nor a revision's.
enum class OtherTerrain { refuse, ignore };

/// The snapshot to open a store with, given what reading it gave. That is `file` if the store is
/// new, or if it has no revision and the file changes only names, colours and the like. Otherwise
/// it is the store's own. Errors of this function start with `storeName`.
absl::StatusOr<core::ResolvedWorldSnapshot> firstWorldOf(
    const absl::StatusOr<StoreSource>& source, const std::string& storeName,
    const std::optional<core::ResolvedWorldSnapshot>& file,
    OtherTerrain otherTerrain = OtherTerrain::refuse);

}  // namespace voxelforge::server
