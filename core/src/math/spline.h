// A smooth curve through points.
#pragma once

#include <span>
#include <vector>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

struct PathPoint {
  Vec3d position;
  double radius{};
};

/// Points a few voxels apart along a cubic Hermite spline, the given ones among them. Height and
/// radius never overshoot the two given points on either side. There must be at least two, and no
/// two in a row at one place.
std::vector<PathPoint> sampleSpline(std::span<const PathPoint> points);

}  // namespace VoxelForgeCore::detail
