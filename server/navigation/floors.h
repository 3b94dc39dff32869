// Where an agent can stand.
//
// Each column of the lattice stands for the square voxel around it. A floor in it counts only if
// the capsule fits above every point of that square, so any line across such floors can be walked.
// Recast's own filters erode by whole cells, and know nothing of a wall that leans over.
#pragma once

#include <cstdint>
#include <vector>

#include "server/navigation/gait.h"
#include "server/tiles/tile_cache.h"

namespace voxelforge::server {

struct Floor {
  static constexpr double kGradeUnit = 1.0 / 20;

  // From the origin of its tile.
  std::int8_t x{};
  std::int8_t y{};
  std::int16_t zQ{};
  /// The least and the greatest height above the floor at which the capsule's tip fits.
  std::int16_t leastLiftQ{};
  std::int16_t mostLiftQ{};
  /// In `kGradeUnit`. They are 0 on the face of a step.
  std::int8_t gradeX{};
  std::int8_t gradeY{};
};

/// The floors of the cube of `kTileCells` columns from `origin`, and those a step outside it, in
/// order of y and x. A floor is judged alike from every cube that has it. May throw StoreError.
std::vector<Floor> findFloors(TileCache& cache, const core::WorldView& view, const Gait& gait,
                              const core::Vec3i& origin);

/// No edit outside this box changes those floors.
core::VoxelBox floorsReach(const Gait& gait, const core::Vec3i& origin);

}  // namespace voxelforge::server
