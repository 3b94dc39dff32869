#include "cli/render/scout.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr int kYawCount = 16;
constexpr double kSightVoxels = 200;
constexpr double kEyeHeightVoxels = 6.5;

/// Scores a view. Distant rock scores more than near rock, and a ray that hits nothing scores
/// little.
double interestAlong(const WorldView& view, const Vector& eye, Heading heading) {
  const Vector end = eye + heading.direction() * kSightVoxels;
  const std::optional<Vec3d> hit = view.firstSolidAlongSegment(toPosition(eye), toPosition(end), 3);
  return hit ? std::sqrt(glm::distance(eye, toVector(*hit)) / kSightVoxels) : 0.55;
}

struct Outlook {
  Viewpoint viewpoint;
  double interest = -1;
};

Outlook bestOutlook(const WorldView& view, const Vector& eye, double pitch) {
  const auto yawOf = [](int index) { return 360.0 * index / kYawCount; };
  std::array<double, kYawCount> interests{};
  for (int index = 0; index < kYawCount; ++index) {
    interests[index] = interestAlong(view, eye, {yawOf(index), pitch + 6}) +
                       interestAlong(view, eye, {yawOf(index), pitch - 8}) +
                       interestAlong(view, eye, {yawOf(index), pitch + 22}) / 2;
  }
  Outlook best;
  for (int index = 0; index < kYawCount; ++index) {
    const double left = interests[(index + 1) % kYawCount];
    const double right = interests[(index + kYawCount - 1) % kYawCount];
    // A view that differs from its neighbours probably has something standing in it, and so scores
    // more.
    const double variety = std::abs(interests[index] - left) + std::abs(interests[index] - right);
    const double interest = 2 * interests[index] + left + right + std::min(3 * variety, 1.5);
    if (interest > best.interest) {
      best = {{eye, {yawOf(index), pitch}}, interest};
    }
  }
  return best;
}

/// Places spread evenly around the landmark, at every height of the stratum.
std::vector<Vec3d> candidatePlaces(const StratumInfo& stratum) {
  constexpr int kCount = 1500;
  constexpr double kSpreadVoxels = 260;
  const Vector stride(0.8191725134, 0.6710436067, 0.5497004779);
  std::vector<Vec3d> places;
  for (int index = 1; index <= kCount; ++index) {
    const Vector share = glm::fract(stride * static_cast<double>(index));
    places.push_back({std::round(stratum.landmark.x + (share.x - 0.5) * kSpreadVoxels),
                      std::round(stratum.landmark.y + (share.y - 0.5) * kSpreadVoxels),
                      std::round(glm::mix<double>(stratum.bottomZ, stratum.topZ, share.z))});
  }
  return places;
}

}  // namespace

Heading bestHeading(const WorldView& view, const Vector& eye) {
  return bestOutlook(view, eye, -4).viewpoint.heading;
}

Viewpoint standingViewpoint(const WorldView& view, const StratumInfo& stratum) {
  const Vector feet = toVector(stratum.landmark);
  Vector eye = feet + Vector(0, 0, kEyeHeightVoxels);
  if (const auto roof =
          view.firstSolidAlongSegment(toPosition(feet + Vector(0, 0, 1)), toPosition(eye), 0.5)) {
    eye.z = (feet.z + roof->z) / 2;
  }
  eye = glm::round(eye);
  return {eye, bestHeading(view, eye)};
}

Viewpoint spawnViewpoint(const SpawnPoint& spawn) {
  return {toVector(spawn.floor) + Vector(0, 0, kEyeHeightVoxels), {spawn.yaw, 0}};
}

Viewpoint vantageViewpoint(const WorldView& view, const StratumInfo& stratum) {
  constexpr int kTries = 40;
  constexpr double kPitch = -16;
  const std::vector<Vec3d> places = candidatePlaces(stratum);
  const std::vector<float> densities = view.densitiesAt(places);
  const float roomy = std::max(std::ranges::max(densities) * 0.9f, 0.0f);
  Outlook best{standingViewpoint(view, stratum)};
  int tries = 0;
  for (std::size_t index = 0; index < places.size() && tries < kTries; ++index) {
    if (densities[index] >= roomy) {
      ++tries;
      best = std::ranges::max(best, bestOutlook(view, toVector(places[index]), kPitch), {},
                              &Outlook::interest);
    }
  }
  return best.viewpoint;
}

VoxelBox fitToFloors(const WorldView& view, const VoxelBox& box) {
  constexpr double kColumnSpacing = 16;
  constexpr double kStep = 4;
  constexpr double kRoom = 16;
  double lowest = box.high.z;
  double highest = box.low.z;
  std::vector<Vec3d> column;
  for (double y = box.low.y; y <= box.high.y; y += kColumnSpacing) {
    for (double x = box.low.x; x <= box.high.x; x += kColumnSpacing) {
      column.clear();
      for (double z = box.low.z; z < box.high.z; z += kStep) {
        column.push_back({x, y, z});
      }
      const std::vector<float> densities = view.densitiesAt(column);
      for (std::size_t index = 1; index < column.size(); ++index) {
        if (densities[index - 1] < 0 && densities[index] >= 0) {
          lowest = std::min(lowest, column[index].z);
          highest = std::max(highest, column[index].z);
        }
      }
    }
  }
  return lowest > highest
             ? box
             : VoxelBox{{box.low.x, box.low.y, std::max(lowest - kRoom, box.low.z)},
                        {box.high.x, box.high.y, std::min(highest + kRoom, box.high.z)}};
}

}  // namespace voxelforge::cli
