#include "edit/action.h"

#include "audit/route_rules.h"
#include "json/writer.h"
#include "math/fixed.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

/// Seeds an action's digest, where brushes have 0. Stored digests depend on these numbers.
enum class Seed : std::uint64_t { addRoute = 1, removeRoute = 2 };

Action normalized(AddRoute action) {
  std::string error;
  std::optional<Route> route = normalizeRoute(std::move(action.route), error);
  if (!route) {
    throw InputError("", "route.add." + error);
  }
  return AddRoute{*std::move(route)};
}

Action normalized(RemoveRoute action) {
  checkRouteId(action.id, "route.remove");
  return action;
}

std::uint64_t digestOf(std::uint64_t sequence, const AddRoute& action) {
  const Route& route = action.route;
  std::uint64_t digest = hashWords(static_cast<std::uint64_t>(Seed::addRoute), sequence,
                                   hashBytes(route.id), toQ(route.corridorRadiusVoxels));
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
  return hashWords(static_cast<std::uint64_t>(Seed::removeRoute), sequence, hashBytes(action.id));
}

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

}  // namespace

Action normalizeAction(Action action) {
  return std::visit([](auto& one) { return normalized(std::move(one)); }, action);
}

std::uint64_t actionDigest(std::uint64_t sequence, const Action& action) {
  return std::visit([&](const auto& one) { return digestOf(sequence, one); }, action);
}

Action readRouteAction(const JsonValue& json) {
  json.allowKeys({"add", "remove"});
  const std::optional<JsonValue> added = findGiven(json, "add");
  const std::optional<JsonValue> removed = findGiven(json, "remove");
  if (added.has_value() == removed.has_value()) {
    json.fail(R"(expected exactly one of "add" and "remove")");
  }
  if (added) {
    return AddRoute{readRoute(*added)};
  }
  return RemoveRoute{removed->string(kMaxRouteIdBytes)};
}

std::string formatAction(const Action& action) {
  return std::visit([](const auto& one) { return memberOf(one); }, action);
}

}  // namespace VoxelForgeCore::detail
