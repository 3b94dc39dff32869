// Closed boxes.
#pragma once

#include <algorithm>

#include "VoxelForgeCore/geometry.h"

namespace voxelforge::server {

inline constexpr double kWorldEdge = VoxelForgeCore::kCoordinateLimitVoxels;
inline constexpr VoxelForgeCore::VoxelBox kWholeWorld{{-kWorldEdge, -kWorldEdge, -kWorldEdge},
                                                      {kWorldEdge, kWorldEdge, kWorldEdge}};

inline bool meets(const VoxelForgeCore::VoxelBox& box, const VoxelForgeCore::VoxelBox& other) {
  for (int axis = 0; axis < 3; ++axis) {
    if (other.low[axis] > box.high[axis] || other.high[axis] < box.low[axis]) {
      return false;
    }
  }
  return true;
}

/// Whether `box` has all of `inner`.
inline bool holds(const VoxelForgeCore::VoxelBox& box, const VoxelForgeCore::VoxelBox& inner) {
  return meets(box, {inner.low, inner.low}) && meets(box, {inner.high, inner.high});
}

inline VoxelForgeCore::VoxelBox grown(VoxelForgeCore::VoxelBox box, double margin) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= margin;
    box.high[axis] += margin;
  }
  return box;
}

/// The smallest box around both.
inline VoxelForgeCore::VoxelBox joined(VoxelForgeCore::VoxelBox box,
                                       const VoxelForgeCore::VoxelBox& other) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(box.low[axis], other.low[axis]);
    box.high[axis] = std::max(box.high[axis], other.high[axis]);
  }
  return box;
}

}  // namespace voxelforge::server
