#include "server/healing/cubes.h"

#include <algorithm>
#include <cmath>

#include "VoxelForgeCore/clipmap.h"

namespace voxelforge::server {
namespace {

constexpr double kCubeVoxels = core::kTileCells;
/// A tile reads one voxel past its cube. The extra half voxel keeps those samples off the brush's
/// surface.
constexpr double kHealHalfSideVoxels = kCubeVoxels / 2 + 1.5;
/// A brush's centre must lie within the world's limits.
constexpr double kCubesToLimit = core::kCoordinateLimitVoxels / kCubeVoxels;

core::Vec3i cubeAt(const core::Vec3d& position) { return core::tileAt(position, 0).coordinate; }

core::Vec3d centreOfReach(const core::VoxelBox& reach) {
  const auto [low, high] = reach;
  return {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
}

bool isReachOfHeal(const core::VoxelBox& reach) {
  const core::VoxelBox own = core::brushReach(healOf(cubeAt(centreOfReach(reach))));
  return own.low == reach.low && own.high == reach.high;
}

}  // namespace

bool CubeRange::holds(const core::Vec3i& cube) const {
  return cube.x >= first.x && cube.x <= last.x && cube.y >= first.y && cube.y <= last.y &&
         cube.z >= first.z && cube.z <= last.z;
}

core::EditBrush healOf(const core::Vec3i& cube) {
  return {.shape = core::EditBrush::Shape::roundedBox,
          .operation = core::EditBrush::Operation::heal,
          .a = {(cube.x + 0.5) * kCubeVoxels, (cube.y + 0.5) * kCubeVoxels,
                (cube.z + 0.5) * kCubeVoxels},
          .b = {kHealHalfSideVoxels, kHealHalfSideVoxels, kHealHalfSideVoxels}};
}

bool isHealOfCube(const core::EditBrush& brush) { return brush == healOf(cubeAt(brush.a)); }

CubeRange cubesTouchedBy(const core::VoxelBox& reach) {
  if (isReachOfHeal(reach)) {
    const core::Vec3i cube = cubeAt(centreOfReach(reach));
    return {cube, cube};
  }
  const auto inWorld = [](double cube) {
    return static_cast<int>(std::clamp(cube, -kCubesToLimit, kCubesToLimit - 1));
  };
  const core::VoxelBox origin = core::brushReach(healOf({}));
  CubeRange range;
  for (int axis = 0; axis < 3; ++axis) {
    range.first[axis] = inWorld(std::ceil((reach.low[axis] - origin.high[axis]) / kCubeVoxels));
    range.last[axis] = inWorld(std::floor((reach.high[axis] - origin.low[axis]) / kCubeVoxels));
  }
  return range;
}

bool isTouchedAfter(const core::Vec3i& cube, std::uint64_t sequence, const core::WorldView& view,
                    std::span<const SharedEntry> later) {
  const auto touches = [&](const core::VoxelBox& reach) {
    return cubesTouchedBy(reach).holds(cube);
  };
  const auto entryTouches = [&](const SharedEntry& entry) {
    return std::ranges::any_of(entry->request.brushes, touches, core::brushReach);
  };
  return std::ranges::any_of(later, entryTouches) ||
         std::ranges::any_of(view.reachesEditedAfter(sequence, core::brushReach(healOf(cube))),
                             touches);
}

}  // namespace voxelforge::server
