#include "audit/route_approach.h"

#include <cmath>

#include "edit/solid.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

/// A point of the segment that is less than `reach` from the brush.
std::optional<Vec3d> approachOne(const RouteSegment& segment, const EditBrush& brush,
                                 double reach) {
  const double span = length(segment.end - segment.start);
  const auto distanceTo = [solid = Solid(brush), skirt = skirtOf(brush)](const Vec3d& point) {
    return solid.leastDistanceAt(point) - skirt;
  };
  double low = 0;
  double high = 1;
  // A ternary search for the nearest point. It ends when it finds a point in reach, or when the
  // rest of the segment cannot hold one.
  while (true) {
    const Vec3d middle = segment.at((low + high) / 2);
    const double distance = distanceTo(middle);
    const double spread = span * (high - low) / 2;
    if (distance < reach) {
      return toVoxels(toQ(middle));
    }
    if (distance - spread >= reach || spread < kVoxelsPerQ) {
      return std::nullopt;
    }
    const double first = mix(low, high, 0.4);
    const double second = mix(low, high, 0.6);
    if (distanceTo(segment.at(first)) < distanceTo(segment.at(second))) {
      high = second;
    } else {
      low = first;
    }
  }
}

}  // namespace

std::optional<Vec3d> approach(const RouteSegment& segment, std::span<const EditBrush> brushes,
                              double reach) {
  for (const EditBrush& brush : brushes) {
    if (const std::optional<Vec3d> point = approachOne(segment, brush, reach)) {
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

}  // namespace detail

std::optional<Vec3d> findCorridorEntry(std::span<const EditBrush> brushes, const Route& route) {
  return detail::approach(route, brushes, route.corridorRadiusVoxels);
}

}  // namespace VoxelForgeCore
