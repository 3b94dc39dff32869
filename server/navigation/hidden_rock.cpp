#include "server/navigation/hidden_rock.h"

#include <algorithm>

#include "server/navigation/capsule.h"

namespace voxelforge::server {
namespace {

constexpr double kSpareVoxels = 1;
/// A margin around the capsule, which allows for rock that lies between the probes.
constexpr double kProbeSkinVoxels = 0.05;

bool hasRoomToSpare(const Footing& footing, const SearchMesh& mesh) {
  if (footing.highestTip - footing.middle.z < mesh.gait().maxLift + kSpareVoxels / 2) {
    return false;
  }
  for (const double x : {-kSpareVoxels, kSpareVoxels}) {
    for (const double y : {-kSpareVoxels, kSpareVoxels}) {
      const core::Vec3d beside{footing.middle.x + x, footing.middle.y + y, footing.middle.z};
      if (!mesh.footingAt(beside, 2 * mesh.gait().maxClimb)) {
        return false;
      }
    }
  }
  return true;
}

Clearance probeAbove(const Footing& footing, const Capsule& capsule, const Gait& gait,
                     const core::WorldView& view) {
  const auto [x, y, z] = footing.middle;
  const double highest = std::min(footing.highestTip, z + gait.maxLift + Gait::kSkin);
  const double play = std::max(highest - footing.lowestTip, 0.0) / 2;
  return capsule.fitsNear(view, {x, y, footing.lowestTip + play}, play) ? Clearance::clear
                                                                        : Clearance::obstructed;
}

}  // namespace

std::vector<std::size_t> findObstructedFootings(const FloorLine& line, const SearchMesh& mesh,
                                                const core::WorldView& view) {
  const Gait& gait = mesh.gait();
  const Capsule capsule(gait, kProbeSkinVoxels, /*sweptSide=*/1);
  std::vector<std::size_t> obstructed;
  for (std::size_t index = 0; index < line.footings.size(); ++index) {
    const Footing& footing = line.footings[index];
    if ((index > 0 && footing.middle == line.footings[index - 1].middle) ||
        hasRoomToSpare(footing, mesh)) {
      continue;
    }
    if (*footing.clearance == Clearance::unknown) {
      *footing.clearance = probeAbove(footing, capsule, gait, view);
    }
    if (*footing.clearance == Clearance::obstructed) {
      obstructed.push_back(index);
    }
  }
  return obstructed;
}

}  // namespace voxelforge::server
