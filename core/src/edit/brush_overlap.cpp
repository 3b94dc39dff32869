// Whether a brush touches a box, going by its shape. Every shape is a core (a point, a segment or a
// box) grown by a radius, so this is the distance from that core to the box.
#include "VoxelForgeCore/edit.h"
#include "edit/brush.h"
#include "math/voxel_box.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Narrows the longest capsule down to less than this.
constexpr int kSearchSteps = 64;
constexpr double kSearchErrorVoxels = 1e-6;

double distanceBetween(const VoxelBox& one, const VoxelBox& other) {
  Vec3d gap;
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] =
        greater(greater(one.low[axis] - other.high[axis], other.low[axis] - one.high[axis]), 0.0);
  }
  return length(gap);
}

/// The distance is convex along the segment, so a ternary search finds its least.
double distanceFromSegment(Vec3d start, Vec3d end, const VoxelBox& box) {
  for (int step = 0; step < kSearchSteps; ++step) {
    const Vec3d first = start + (end - start) * (1.0 / 3);
    const Vec3d second = start + (end - start) * (2.0 / 3);
    if (distanceBetween({first, first}, box) < distanceBetween({second, second}, box)) {
      end = second;
    } else {
      start = first;
    }
  }
  return distanceBetween({start, start}, box) - kSearchErrorVoxels;
}

bool comesWithin(const EditBrush& brush, const VoxelBox& box, double margin) {
  if (!boxesMeet(brushReach(brush), box)) {
    return false;
  }
  if (brush.shape == EditBrush::Shape::sphere) {
    return distanceBetween({brush.a, brush.a}, box) <= brush.radius + margin;
  }
  const Vec3d core = brush.b - Vec3d{brush.radius, brush.radius, brush.radius};
  const double distance = brush.shape == EditBrush::Shape::capsule
                              ? distanceFromSegment(brush.a, brush.b, box)
                              : distanceBetween({brush.a - core, brush.a + core}, box);
  return distance <= brush.radius + brush.falloff + margin;
}

}  // namespace

bool brushMeets(const EditBrush& brush, const VoxelBox& box) { return comesWithin(brush, box, 0); }

bool brushReaches(const EditBrush& brush, const VoxelBox& box) {
  return comesWithin(brush, box, isHard(brush.operation) ? kHardReachVoxels : 0);
}

}  // namespace VoxelForgeCore
