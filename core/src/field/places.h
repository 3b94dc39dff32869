// The parameters with which ops say where they are.
#pragma once

#include <vector>

#include "field/op_spec.h"
#include "math/outline.h"

namespace VoxelForgeCore::detail {

/// The most that one placed thing may span along an axis, so that floats hold its distances.
inline constexpr double kWidestPlaceVoxels = 32'768;
inline constexpr double kLargestRadiusVoxels = 8'192;
inline constexpr int kMaxPathPoints = 256;

/// A point's z is 0 if it has none.
Vec3d positionOf(const Row& point);

/// `at`, `radius`, `from`, `to` and `polygon`, which a resolved world lists only if they are set.
std::vector<Parameter> areaParameters();
/// The polygon if the spec has one, or else the box between its corners, or else the circle.
Outline areaOf(const OpSpec& spec);

/// The box between the spec's `from` and `to`, whichever corners they are.
VoxelBox cornersOf(const OpSpec& spec);

/// The spec's `points`. One with a fourth number takes that times `scale` for its radius. A path on
/// the ground needs its points apart on the map, and any other only in space.
std::vector<PathPoint> pathOf(const OpSpec& spec, double radius, double scale, bool isOnGround);

}  // namespace VoxelForgeCore::detail
