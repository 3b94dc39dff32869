// Boxes in voxels, as the public API has them.
#pragma once

#include "VoxelForgeCore/geometry.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// Whether two closed boxes share a point.
inline bool boxesMeet(const VoxelBox& a, const VoxelBox& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// The least box that holds `box` and the point.
inline VoxelBox boxWith(VoxelBox box, const Vec3d& point) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = lesser(box.low[axis], point[axis]);
    box.high[axis] = greater(box.high[axis], point[axis]);
  }
  return box;
}

inline VoxelBox grownBox(const VoxelBox& box, double margin) {
  return {box.low - Vec3d{margin, margin, margin}, box.high + Vec3d{margin, margin, margin}};
}

}  // namespace VoxelForgeCore::detail
