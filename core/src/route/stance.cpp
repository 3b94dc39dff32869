#include "route/stance.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr double kProbeSpacingVoxels = 0.5;
constexpr double kRadiansPerTurn = 6.283185307179586;
/// In capsule radii.
constexpr std::array<Vec3d, 5> kFeet{{{0, 0}, {0.7, 0}, {-0.7, 0}, {0, 0.7}, {0, -0.7}}};

int stepsOver(double lengthVoxels) {
  return greater(static_cast<int>(std::ceil(lengthVoxels / kProbeSpacingVoxels)), 1);
}

bool isRock(float density) { return density < 0; }

}  // namespace

Stance::Stance(const RouteConstraints& constraints) {
  const double radius = toVoxels(constraints.capsuleRadiusQ);
  const double halfHeight = toVoxels(constraints.capsuleHeightQ) / 2;
  const double halfAxis = halfHeight - radius;
  const int axisSteps = stepsOver(2 * halfAxis);
  for (int step = 0; step <= axisSteps; ++step) {
    const double height = mix(-halfAxis, halfAxis, static_cast<double>(step) / axisSteps);
    addRing(radius, height);
    addRing(0, height);
  }
  const int capSteps = stepsOver(radius * kRadiansPerTurn / 4);
  for (int step = 0; step < capSteps; ++step) {
    const Vec3d fromPole = headingOfTurns(0.25 * step / capSteps) * radius;
    addRing(fromPole.y, halfAxis + fromPole.x);
    addRing(fromPole.y, -halfAxis - fromPole.x);
  }
  bodyProbes_ = offsets_.size();

  const double depth = toVoxels(constraints.supportDepthQ);
  const int footSteps = stepsOver(depth);
  for (const Vec3d& foot : kFeet) {
    for (int step = 1; step <= footSteps; ++step) {
      offsets_.push_back(foot * radius - Vec3d{0, 0, halfHeight + depth * step / footSteps});
    }
  }
  reachVoxels_ = length(offsets_.back());
}

void Stance::addRing(double radius, double height) {
  const int count = stepsOver(radius * kRadiansPerTurn);
  for (int index = 0; index < count; ++index) {
    offsets_.push_back(headingOfTurns(static_cast<double>(index) / count) * radius +
                       Vec3d{0, 0, height});
  }
}

void Stance::addProbes(const Vec3d& centre, std::vector<Vec3d>& positions) const {
  for (const Vec3d& offset : offsets_) {
    positions.push_back(centre + offset);
  }
}

std::optional<RouteFault> Stance::judge(std::span<const float> densities) const {
  if (std::ranges::any_of(densities.first(bodyProbes_), isRock)) {
    return RouteFault::blocked;
  }
  const std::size_t perFoot = (offsets_.size() - bodyProbes_) / kFeet.size();
  for (std::size_t first = bodyProbes_; first < offsets_.size(); first += perFoot) {
    if (std::ranges::none_of(densities.subspan(first, perFoot), isRock)) {
      return RouteFault::unsupported;
    }
  }
  return std::nullopt;
}

double slopeOfGrade(std::int32_t gradeQ) {
  const Vec3d direction = headingOfTurns(gradeQ / (360.0 * 256));
  return direction.y / direction.x;
}

std::int32_t standingHeightQ(const RouteConstraints& constraints) {
  return (constraints.capsuleHeightQ + constraints.supportDepthQ) / 2;
}

}  // namespace VoxelForgeCore::detail
