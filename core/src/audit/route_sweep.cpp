// The one sweep behind every route audit, and what brushes can do to a route.
#include <algorithm>
#include <array>
#include <cmath>

#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/route.h"
#include "VoxelForgeCore/world.h"
#include "audit/route_rules.h"
#include "audit/stance.h"
#include "json/reader.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Steps that are sampled together. They lie close, which is where the field is quickest.
constexpr int kStepsPerBatch = 16;
/// A carve or fill changes density for two voxels outside its shape. The rest allows for rounding.
constexpr double kBrushMarginVoxels = 2.125;

struct Segment {
  Vec3d start;
  Vec3d end;

  Vec3d at(double share) const { return start + (end - start) * share; }
};

Segment segmentOf(const Route& route, std::size_t index) {
  return {route.waypoints[index], route.waypoints[index + 1]};
}

/// From a point to the brush's shape with its falloff; not positive inside. It is convex.
double distanceToBrush(const EditBrush& brush, const Vec3d& point) {
  Vec3d offset = point - brush.a;
  if (brush.shape == EditBrush::Shape::sphere) {
    return length(offset) - brush.radius;
  }
  if (brush.shape == EditBrush::Shape::capsule) {
    const Vec3d axis = brush.b - brush.a;
    offset = offset - axis * clampTo(dot(offset, axis) / greater(dot(axis, axis), 1e-9), 0, 1);
  } else {
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = greater(std::abs(offset[axis]) - (brush.b[axis] - brush.radius), 0);
    }
  }
  return length(offset) - brush.radius - brush.falloff;
}

/// A point of the segment that is less than `reach` from the brush.
std::optional<Vec3d> approach(const Segment& segment, const EditBrush& brush, double reach) {
  const double span = length(segment.end - segment.start);
  double low = 0;
  double high = 1;
  // Narrows in on the nearest point, until one is in reach or what is left cannot hold one.
  while (true) {
    const Vec3d middle = segment.at((low + high) / 2);
    const double distance = distanceToBrush(brush, middle);
    const double spread = span * (high - low) / 2;
    if (distance < reach) {
      return toVoxels(toQ(middle));
    }
    if (distance - spread >= reach || spread < kVoxelsPerQ) {
      return std::nullopt;
    }
    const double first = mix(low, high, 0.4);
    const double second = mix(low, high, 0.6);
    if (distanceToBrush(brush, segment.at(first)) < distanceToBrush(brush, segment.at(second))) {
      high = second;
    } else {
      low = first;
    }
  }
}

std::optional<Vec3d> approach(const Segment& segment, std::span<const EditBrush> brushes,
                              double reach) {
  for (const EditBrush& brush : brushes) {
    if (const std::optional<Vec3d> point = approach(segment, brush, reach)) {
      return point;
    }
  }
  return std::nullopt;
}

std::optional<Vec3d> approach(const Route& route, std::span<const EditBrush> brushes,
                              double reach) {
  for (std::size_t index = 0; index + 1 < route.waypoints.size(); ++index) {
    if (const std::optional<Vec3d> point = approach(segmentOf(route, index), brushes, reach)) {
      return point;
    }
  }
  return std::nullopt;
}

bool isTooSteep(const Segment& segment, const RouteConstraints& constraints) {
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
    const Segment segment = segmentOf(route, index);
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
      if (changes && !approach(Segment{centreAt(first), centreAt(last)}, *changes,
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

std::optional<Vec3d> findCorridorEntry(std::span<const EditBrush> brushes, const Route& route) {
  return approach(route, brushes, route.corridorRadiusVoxels);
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
