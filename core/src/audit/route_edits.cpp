// What a transaction does to a route, at a cost that follows the brushes and not the route.
#include <algorithm>
#include <utility>

#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/world.h"
#include "json/reader.h"
#include "math/voxel_box.h"
#include "route/route_rules.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Leaves out the brushes that are clear of the box around the widest corridor that a route can
/// have, which holds its capsule too.
std::vector<EditBrush> brushesNear(const Route& route, std::span<const EditBrush> brushes) {
  VoxelBox line{route.waypoints.front(), route.waypoints.front()};
  for (const Vec3d& waypoint : route.waypoints) {
    line = boxWith(line, waypoint);
  }
  const VoxelBox corridor = grownBox(line, kMaxCorridorRadiusVoxels);
  std::vector<EditBrush> nearby;
  std::ranges::copy_if(brushes, std::back_inserter(nearby), [&](const EditBrush& brush) {
    return boxesMeet(brushReach(brush), corridor);
  });
  return nearby;
}

/// Orders audits by how far along the route they got.
std::pair<std::size_t, double> progressOf(const Route& route, const RouteAudit& audit) {
  if (audit.passed()) {
    return {route.waypoints.size(), 0};
  }
  const RouteFailure& failure = *audit.failure;
  return {failure.segment, length(failure.position - route.waypoints[failure.segment])};
}

}  // namespace

RouteAudit updateAudit(const Route& route, const RouteAudit& before, const WorldView& view,
                       std::span<const EditBrush> brushes) {
  const std::vector<EditBrush> nearby = brushesNear(route, brushes);
  if (!canAffectRoute(nearby, route)) {
    return before;
  }
  // The route was sound up to its failure, so up to there only the brushes can have broken it.
  RouteAudit local = reauditRoute(route, view, nearby);
  if (progressOf(route, local) <= progressOf(route, before)) {
    return local;
  }
  const Vec3d& place = before.failure->position;
  const Route brokenPart{.waypoints = {place, place}, .constraints = route.constraints};
  return canAffectRoute(nearby, brokenPart) ? auditRoute(route, view) : before;
}

std::optional<std::string> findHarm(const Route& route, const WorldView& before,
                                    std::span<const EditBrush> brushes) {
  const std::vector<EditBrush> nearby = brushesNear(route, brushes);
  if (canAffectRoute(nearby, route)) {
    const RouteAudit after = reauditRoute(route, before.withBrushes(nearby), nearby);
    if (!after.passed() &&
        progressOf(route, after) < progressOf(route, reauditRoute(route, before, nearby))) {
      return "with this automatic edit, " + describeAudit(after);
    }
  }
  if (const std::optional<Vec3d> place = findCorridorEntry(nearby, route)) {
    return "this automatic edit enters the protected corridor of route " + quote(route.id) +
           ", within " + formatNumber(route.corridorRadiusVoxels) + " voxels of " +
           describePosition(*place);
  }
  return std::nullopt;
}

}  // namespace VoxelForgeCore
