#include "plan/plan_parts.h"

#include <algorithm>

#include "route/route_rules.h"

namespace VoxelForgeCore {

bool ThicknessAudit::passed() const {
  return features.empty() || (controlRejected && std::ranges::all_of(features, &Feature::passed));
}

namespace detail {

void describeBox(Fields& fields, SubvoxelBox& box) {
  fields.point("min", kCoordinateLimitVoxels, box.low);
  fields.point("max", kCoordinateLimitVoxels, box.high);
}

void describeConstraints(Fields& fields, RouteConstraints& constraints) {
  for (const ConstraintRule& limit : kConstraintRules) {
    fields.integer(rule::fine(limit.name, toVoxels(limit.lowestQ), toVoxels(limit.highestQ)),
                   constraints.*limit.field);
  }
}

void describeRoutePoint(Fields& fields, RoutePoint& point) {
  fields.point("position", kCoordinateLimitVoxels, point.positionQ);
}

std::string pathOf(const JsonValue& object, const std::string& key) {
  return object.path().empty() ? key : object.path() + "." + key;
}

std::string indexed(const std::string& path, std::size_t index) {
  return path + "[" + std::to_string(index) + "]";
}

void require(bool holds, const std::string& path, const std::string& cause) {
  if (!holds) {
    throw InputError(path, cause);
  }
}

void checkRoutePoints(const std::vector<RoutePoint>& points, const RouteConstraints& constraints,
                      std::int32_t bottomQ, std::int32_t topQ, const std::string& path) {
  requireUniqueIds(points, path);
  const std::int32_t halfHeightQ = (constraints.capsuleHeightQ + 1) / 2;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const std::int32_t zQ = points[index].positionQ.z;
    require(zQ - halfHeightQ >= bottomQ && zQ + halfHeightQ <= topQ,
            indexed(path, index) + ".position", "the capsule here reaches outside the stratum");
  }
}

Route toRoute(std::string id, std::span<const RoutePoint> points, std::int32_t corridorRadiusQ,
              const RouteConstraints& constraints) {
  Route route{std::move(id), {}, toVoxels(corridorRadiusQ), constraints};
  for (const RoutePoint& point : points) {
    route.waypoints.push_back(toVoxels(point.positionQ));
  }
  return route;
}

Points toPoints(std::span<const Vec3d> positions, Arena& arena) {
  const std::array axes{arena.array<std::int32_t>(positions.size()),
                        arena.array<std::int32_t>(positions.size()),
                        arena.array<std::int32_t>(positions.size())};
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const Vec3i positionQ = toWorldQ(positions[index]);
    for (int axis = 0; axis < 3; ++axis) {
      axes[axis][index] = positionQ[axis];
    }
  }
  return Points::scattered({axes[0], axes[1], axes[2]});
}

std::int32_t toDensityQ(float density) {
  return static_cast<std::int32_t>(std::floor(density * kVoxelQ));
}

bool isValidBox(const BoxQ& box) {
  return isInWorld(toVoxels(box.low)) && isInWorld(toVoxels(box.high)) && box.meets(box);
}

}  // namespace detail
}  // namespace VoxelForgeCore
