// The one sweep behind every route audit.
#include <algorithm>
#include <array>
#include <cmath>

#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/route.h"
#include "VoxelForgeCore/world.h"
#include "audit/route_approach.h"
#include "json/reader.h"
#include "math/fixed.h"
#include "route/route_rules.h"
#include "route/stance.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Steps that are sampled together. They lie close, which is where the field is quickest.
constexpr int kStepsPerBatch = 16;
/// A carve or fill changes density for two voxels outside its shape. The rest allows for rounding.
constexpr double kBrushMarginVoxels = 2.125;

bool isTooSteep(const RouteSegment& segment, const RouteConstraints& constraints) {
  const Vec3d step = segment.end - segment.start;
  return std::abs(step.z) > length(Vec3d{step.x, step.y}) * slopeOfGrade(constraints.maxGradeQ);
}

/// With `changes`, leaves out the steps that those brushes cannot affect.
RouteAudit sweep(const Route& route, const DensityFunction& densities,
                 std::optional<std::span<const EditBrush>> changes) {
  const Stance stance(route.constraints);
  const double spacing = toVoxels(route.constraints.sweepSpacingQ);
  std::vector<Vec3d> probes;
  for (std::size_t index = 0; index + 1 < route.waypoints.size(); ++index) {
    const RouteSegment segment = segmentOf(route, index);
    if (isTooSteep(segment, route.constraints)) {
      return {route.id, RouteFailure{RouteFault::tooSteep, index, segment.start}};
    }
    const int steps =
        greater(static_cast<int>(std::ceil(length(segment.end - segment.start) / spacing)), 1);
    const auto centreAt = [&](int step) {
      return toVoxels(toQ(segment.at(static_cast<double>(step) / steps)));
    };
    for (int first = index == 0 ? 0 : 1; first <= steps; first += kStepsPerBatch) {
      const int last = lesser(first + kStepsPerBatch - 1, steps);
      if (changes && !approach(RouteSegment{centreAt(first), centreAt(last)}, *changes,
                               stance.reachVoxels() + kBrushMarginVoxels)) {
        continue;
      }
      probes.clear();
      for (int step = first; step <= last; ++step) {
        stance.addProbes(centreAt(step), probes);
      }
      const std::vector<float> values = densities(probes);
      std::span<const float> unread = values;
      for (int step = first; step <= last; ++step) {
        if (const std::optional<RouteFault> fault = stance.judge(unread)) {
          return {route.id, RouteFailure{*fault, index, centreAt(step)}};
        }
        unread = unread.subspan(stance.probeCount());
      }
    }
  }
  return {route.id};
}

DensityFunction densitiesOf(const WorldView& view) {
  return [&view](std::span<const Vec3d> positions) { return view.densitiesAt(positions); };
}

}  // namespace

RouteAudit auditRoute(const Route& route, const DensityFunction& densities) {
  return sweep(route, densities, std::nullopt);
}

RouteAudit auditRoute(const Route& route, const WorldView& view) {
  return sweep(route, densitiesOf(view), std::nullopt);
}

RouteAudit reauditRoute(const Route& route, const WorldView& view,
                        std::span<const EditBrush> brushes) {
  return sweep(route, densitiesOf(view), brushes);
}

bool canAffectRoute(std::span<const EditBrush> brushes, const Route& route) {
  const double reach = Stance(route.constraints).reachVoxels() + kBrushMarginVoxels;
  return approach(route, brushes, reach).has_value();
}

std::string describeAudit(const RouteAudit& audit) {
  const std::string subject = "route " + quote(audit.routeId);
  if (audit.passed()) {
    return subject + " is walkable";
  }
  constexpr std::array kReasons = {"it is steeper than its grade allows", "rock blocks the capsule",
                                   "no floor supports the capsule"};
  const RouteFailure& failure = *audit.failure;
  return subject + " is broken at " + describePosition(failure.position) + ", after waypoint " +
         std::to_string(failure.segment) + ": " +
         kReasons.at(static_cast<std::size_t>(failure.fault));
}

}  // namespace VoxelForgeCore
