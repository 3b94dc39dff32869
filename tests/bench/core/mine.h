// The mine of the benchmarks with long logs.
#pragma once

#include <vector>

#include "tests/bench/core/digging.h"

namespace voxelforge::bench {

/// Digs along winding tunnels, up to 300 m to each side of the entrance and 300 m below it. The
/// same count always gives the same mine.
inline std::vector<core::EditBrush> mineDigs(int count, const core::Vec3d& entrance) {
  constexpr double kReachVoxels = 1200;
  core::VoxelBox box = cubeAround(entrance, kReachVoxels);
  box.high.z = entrance.z;
  return drilledDigs(count, box);
}

}  // namespace voxelforge::bench
