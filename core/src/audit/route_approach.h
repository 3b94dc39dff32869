// How near brushes come to a route's line.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "VoxelForgeCore/route.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

struct RouteSegment {
  Vec3d start;
  Vec3d end;

  Vec3d at(double share) const { return start + (end - start) * share; }
};

/// From the waypoint `index` to the next.
inline RouteSegment segmentOf(const Route& route, std::size_t index) {
  return {route.waypoints[index], route.waypoints[index + 1]};
}

// A point of the line that is less than `reach` from a brush's shape with its falloff.
std::optional<Vec3d> approach(const RouteSegment& segment, std::span<const EditBrush> brushes,
                              double reach);
std::optional<Vec3d> approach(const Route& route, std::span<const EditBrush> brushes, double reach);

}  // namespace VoxelForgeCore::detail
