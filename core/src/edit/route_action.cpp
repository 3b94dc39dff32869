// Routes as entries of the log.
#include "edit/action.h"
#include "json/writer.h"
#include "math/fixed.h"
#include "route/route_rules.h"

namespace VoxelForgeCore::detail {
namespace {

RouteConstraints readConstraints(const JsonValue& json) {
  Names names;
  for (const ConstraintRule& rule : kConstraintRules) {
    names.push_back(rule.name);
  }
  json.allowKeys(names);
  RouteConstraints constraints;
  for (const ConstraintRule& rule : kConstraintRules) {
    if (const std::optional<JsonValue> value = findGiven(json, rule.name)) {
      constraints.*rule.field = toQ(value->number(toVoxels(rule.lowestQ), toVoxels(rule.highestQ)));
    }
  }
  return constraints;
}

Route readRoute(const JsonValue& json) {
  json.allowKeys({"id", "waypoints", "corridor_radius", "constraints"});
  Route route{.id = json.require("id").string(kMaxRouteIdBytes)};
  for (const JsonValue& waypoint : json.require("waypoints").elements(2, kMaxRouteWaypoints)) {
    route.waypoints.push_back(waypoint.vector(kCoordinateLimitVoxels));
  }
  if (const std::optional<JsonValue> radius = findGiven(json, "corridor_radius")) {
    route.corridorRadiusVoxels = radius->number(0, kMaxCorridorRadiusVoxels);
  }
  if (const std::optional<JsonValue> constraints = findGiven(json, "constraints")) {
    route.constraints = readConstraints(*constraints);
  }
  return route;
}

}  // namespace

Action readRouteAction(const JsonValue& json) {
  if (isAddition(json)) {
    return AddRoute{readRoute(json.require("add"))};
  }
  return RemoveRoute{json.require("remove").string(kMaxRouteIdBytes)};
}

void normalize(AddRoute& action) {
  std::string error;
  std::optional<Route> route = normalizeRoute(std::move(action.route), error);
  if (!route) {
    throw InputError("", "route.add." + error);
  }
  action.route = *std::move(route);
}

void normalize(RemoveRoute& action) { checkRouteId(action.id, "route.remove"); }

std::uint64_t digestOf(std::uint64_t sequence, const AddRoute& action) {
  const Route& route = action.route;
  std::uint64_t digest = hashAction(ActionSeed::addRoute, sequence, hashBytes(route.id),
                                    toQ(route.corridorRadiusVoxels));
  for (const ConstraintRule& rule : kConstraintRules) {
    digest = hashWords(digest, route.constraints.*rule.field);
  }
  digest = hashWords(digest, route.waypoints.size());
  for (const Vec3d& waypoint : route.waypoints) {
    const Vec3i place = toQ(waypoint);
    digest = hashWords(digest, place.x, place.y, place.z);
  }
  return digest;
}

std::uint64_t digestOf(std::uint64_t sequence, const RemoveRoute& action) {
  return hashAction(ActionSeed::removeRoute, sequence, hashBytes(action.id));
}

std::string memberOf(const AddRoute& action) {
  const Route& route = action.route;
  OrderedJson json{{"id", route.id}};
  for (const Vec3d& waypoint : route.waypoints) {
    json["waypoints"].push_back(OrderedJson::array(
        {jsonNumber(waypoint.x), jsonNumber(waypoint.y), jsonNumber(waypoint.z)}));
  }
  json["corridor_radius"] = jsonNumber(route.corridorRadiusVoxels);
  for (const ConstraintRule& rule : kConstraintRules) {
    json["constraints"][std::string(rule.name)] =
        jsonNumber(toVoxels(route.constraints.*rule.field));
  }
  return R"("route":{"add":)" + json.dump() + "}";
}

std::string memberOf(const RemoveRoute& action) {
  return R"("route":{"remove":)" + OrderedJson(action.id).dump() + "}";
}

}  // namespace VoxelForgeCore::detail
