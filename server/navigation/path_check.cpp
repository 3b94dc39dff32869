#include "server/navigation/path_check.h"

#include "server/base/boxes.h"
#include "server/navigation/capsule.h"
#include "server/navigation/vectors.h"

namespace voxelforge::server {
namespace {

/// How far a path's line may be from its floor, other than beside a ledge.
constexpr double kLineErrorVoxels = 0.5;

/// How far below a path's line its floor may lie.
double deepestFloor(const Gait& gait) { return gait.maxClimb + kLineErrorVoxels; }

core::VoxelBox aroundLeg(const core::Vec3d& from, const core::Vec3d& to, const Gait& gait) {
  core::VoxelBox box = grown(joined({from, from}, {to, to}), gait.radius);
  box.low.z -= deepestFloor(gait);
  box.high.z += gait.maxLift + kLineErrorVoxels + gait.height;
  return box;
}

/// The capsule must meet the ground when it is lowered, and fit somewhere above that.
bool canStandAt(const core::Vec3d& position, const Ground& ground, const Capsule& capsule) {
  const Gait& gait = ground.gait;
  return !ground.view.snapshot().waterLevelAt(
             raised(position, gait.maxWaterDepth + gait.maxClimb)) &&
         !capsule.fitsAt(ground.view, raised(position, -deepestFloor(gait))) &&
         capsule.fitsNear(ground.view, position, gait.maxLift + kLineErrorVoxels);
}

}  // namespace

bool isPathBroken(std::span<const core::Vec3d> waypoints, const Ground& before, const Ground& now,
                  std::span<const core::VoxelBox> changes) {
  // The capsule is shrunk a little, so that grazing rock does not break a path.
  const auto capsuleIn = [](const Ground& ground) {
    return Capsule(ground.gait, -0.05 * ground.gait.radius);
  };
  const Capsule capsuleBefore = capsuleIn(before);
  const Capsule capsuleNow = capsuleIn(now);
  for (std::size_t leg = 0; leg < waypoints.size(); ++leg) {
    const core::Vec3d& from = waypoints[leg];
    const core::Vec3d& to = waypoints[std::min(leg + 1, waypoints.size() - 1)];
    const double steps = std::max(std::ceil(levelDistance(from, to) / (now.gait.radius / 2)), 1.0);
    for (int step = 0; step < steps; ++step) {
      const core::Vec3d position = partWay(from, to, step / steps);
      const core::VoxelBox box = aroundLeg(position, position, now.gait);
      if (std::ranges::any_of(changes,
                              [&](const core::VoxelBox& change) { return meets(box, change); }) &&
          !canStandAt(position, now, capsuleNow) && canStandAt(position, before, capsuleBefore)) {
        return true;
      }
    }
  }
  return false;
}

std::vector<core::VoxelBox> pathReaches(std::span<const core::Vec3d> waypoints, const Gait& gait) {
  std::vector<core::VoxelBox> boxes;
  for (std::size_t leg = 0; leg < waypoints.size(); ++leg) {
    boxes.push_back(
        aroundLeg(waypoints[leg], waypoints[std::min(leg + 1, waypoints.size() - 1)], gait));
  }
  return boxes;
}

}  // namespace voxelforge::server
