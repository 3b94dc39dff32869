// Finds a way across the edited terrain. docs/navigation.md has the rules.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "VoxelForgeCore/path.h"
#include "server/access/caller.h"
#include "server/tiles/tile_cache.h"

namespace voxelforge::server {

/// The budget: a search reads no more navigation tiles than this, whether or not they are cached.
inline constexpr int kMaxSearchTiles = 1024;

/// The index of an agent in the world file. An empty name means the first. NOT_FOUND lists the
/// names.
absl::StatusOr<int> findAgent(const core::WorldView& view, const std::string& name);

/// Searches a published view on the calling thread, and builds the navigation tiles that the cache
/// lacks. That can take seconds, so it is `JobClass::bulk` work. The path keeps to the caller's
/// area. Thread-safe.
///
/// NOT_FOUND for an unknown agent, PERMISSION_DENIED for an end outside the area, and
/// INVALID_ARGUMENT for one outside the world or for a route that could never be valid.
///
/// `consulted` gets boxes outside which no edit can change the answer.
absl::StatusOr<core::Path> findPath(TileCache& cache, const core::WorldView& view,
                                    const core::PathQuery& query, const Caller& caller,
                                    std::vector<core::VoxelBox>* consulted = nullptr);

}  // namespace voxelforge::server
