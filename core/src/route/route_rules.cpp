#include "route/route_rules.h"

#include <algorithm>
#include <cmath>

#include "json/reader.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

void checkRange(double value, double lowest, double highest, const std::string& path) {
  if (!(value >= lowest && value <= highest)) {
    throw InputError(path, "expected from " + formatNumber(lowest) + " to " +
                               formatNumber(highest) + ", found " + formatNumber(value));
  }
}

void checkWaypoints(const std::vector<Vec3d>& waypoints, const std::string& path) {
  if (waypoints.size() < 2 || waypoints.size() > kMaxRouteWaypoints) {
    throw InputError(path, "expected 2 to " + std::to_string(kMaxRouteWaypoints) +
                               " waypoints, found " + std::to_string(waypoints.size()));
  }
  double total = 0;
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    const std::string place = path + "[" + std::to_string(index) + "]";
    if (!isInWorld(waypoints[index])) {
      throw InputError(place, "not a position inside the world");
    }
    total += index > 0
                 ? length(toVoxels(toQ(waypoints[index])) - toVoxels(toQ(waypoints[index - 1])))
                 : 0;
    if (total > kMaxRouteLengthVoxels) {
      throw InputError(place, "here the route passes the limit of " +
                                  std::to_string(kMaxRouteLengthVoxels) + " voxels; split it");
    }
  }
}

}  // namespace

void checkRouteId(const std::string& id, const std::string& path) {
  const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (id.empty() || id.size() > kMaxRouteIdBytes || !std::ranges::all_of(id, isPlain)) {
    throw InputError(
        path, "expected 1 to " + std::to_string(kMaxRouteIdBytes) + " printable ASCII characters");
  }
}

std::string describePosition(const Vec3d& position) {
  const auto shown = [](double voxels) { return formatNumber(std::round(voxels * 10) / 10 + 0.0); };
  return shown(position.x) + "," + shown(position.y) + "," + shown(position.z);
}

void checkRoute(const Route& route, const RoutePaths& paths) {
  const RouteConstraints& constraints = route.constraints;
  for (const ConstraintRule& rule : kConstraintRules) {
    checkRange(toVoxels(constraints.*rule.field), toVoxels(rule.lowestQ), toVoxels(rule.highestQ),
               paths.constraints + "." + std::string(rule.name));
  }
  if (constraints.capsuleHeightQ < 2 * constraints.capsuleRadiusQ) {
    throw InputError(paths.constraints + ".capsule_height", "less than twice the capsule's radius");
  }
  checkRange(route.corridorRadiusVoxels, toVoxels(constraints.capsuleRadiusQ),
             kMaxCorridorRadiusVoxels, paths.corridorRadius);
  checkWaypoints(route.waypoints, paths.waypoints);
}

}  // namespace detail

std::optional<Route> normalizeRoute(Route route, std::string& error) {
  using namespace detail;
  return reportErrors(error, [&] {
    checkRouteId(route.id, "id");
    checkRoute(route, {});
    for (Vec3d& waypoint : route.waypoints) {
      waypoint = toVoxels(toQ(waypoint));
    }
    route.corridorRadiusVoxels = toVoxels(toQ(route.corridorRadiusVoxels));
    return std::move(route);
  });
}

}  // namespace VoxelForgeCore
