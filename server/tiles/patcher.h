// Chooses between a patch and a whole tile, for one view stream.
#pragma once

#include <cstddef>
#include <span>

#include "VoxelForgeCore/internal/patch_bases.h"
#include "VoxelForgeCore/internal/view_planner.h"
#include "server/tiles/tile_cache.h"

namespace voxelforge::server {

/// Remembers the tiles that the stream has sent and its client still keeps. Only those are bases,
/// so a client keeps no payload from one stream to the next, and a new stream mends any fault. For
/// one thread at a time.
class Patcher {
 public:
  /// The cache must outlive every call.
  explicit Patcher(TileCache& cache, std::size_t keptRemovedTiles = 0);

  /// Takes each group that is sent, in order, with the tiles of the keys that the planner gave for
  /// it. Replaces those that have a patch with that patch.
  void patch(const core::ViewUpdate& update, std::span<SharedTile> tiles);

 private:
  TileCache& cache_;
  core::PatchBases<TileLease> bases_;
};

}  // namespace voxelforge::server
