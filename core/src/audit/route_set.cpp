#include "VoxelForgeCore/internal/route_set.h"

#include <algorithm>
#include <set>
#include <utility>

#include "VoxelForgeCore/world.h"
#include "json/reader.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

const std::string& idOf(const SharedRoute& route) { return route->id; }

/// Describes the first limit that the routes exceed, if there is any.
std::optional<std::string> passedLimit(const std::vector<SharedRoute>& routes) {
  std::size_t waypointCount = 0;
  double lengthVoxels = 0;
  for (const SharedRoute& route : routes) {
    waypointCount += route->waypoints.size();
    for (std::size_t index = 1; index < route->waypoints.size(); ++index) {
      lengthVoxels += length(route->waypoints[index] - route->waypoints[index - 1]);
    }
  }
  if (routes.size() > kMaxWorldRoutes) {
    return std::to_string(kMaxWorldRoutes) + " routes";
  }
  if (waypointCount > kMaxWorldWaypoints) {
    return std::to_string(kMaxWorldWaypoints) + " waypoints";
  }
  if (lengthVoxels > kMaxWorldRouteVoxels) {
    return std::to_string(kMaxWorldRouteVoxels) + " voxels of routes";
  }
  return std::nullopt;
}

}  // namespace

bool changesRoutes(const Action& action) {
  return std::holds_alternative<AddRoute>(action) || std::holds_alternative<RemoveRoute>(action);
}

RouteSet::RouteSet(const ResolvedWorldSnapshot& snapshot) { takeRoutesOf(snapshot); }

bool RouteSet::followRevisions(const WorldView& view) {
  if (std::exchange(revisedAt_, view.revisedAt()) == view.revisedAt()) {
    return false;
  }
  takeRoutesOf(view.snapshot());
  return true;
}

void RouteSet::takeRoutesOf(const ResolvedWorldSnapshot& snapshot) {
  std::set<std::string> changedByLog;
  for (const SharedRoute& route : std::exchange(placed_, {})) {
    if (std::erase(routes_, route) == 0) {
      changedByLog.insert(route->id);
    }
  }
  for (const SharedRoute& route : routes_) {
    changedByLog.insert(route->id);
  }
  for (const Route& route : snapshot.routes()) {
    placed_.push_back(std::make_shared<const Route>(route));
    if (!changedByLog.contains(route.id)) {
      routes_.push_back(placed_.back());
    }
  }
  std::ranges::sort(routes_, {}, idOf);
}

bool RouteSet::allows(const Action& action, std::string& error) const {
  if (!changesRoutes(action)) {
    return true;
  }
  RouteSet after = *this;
  after.apply(action);
  if (const auto* removal = std::get_if<RemoveRoute>(&action)) {
    if (after.routes_.size() == routes_.size()) {
      error = "route.remove: the world has no route " + quote(removal->id);
      return false;
    }
  } else if (const std::optional<std::string> limit = passedLimit(after.routes_)) {
    error = "route.add: a world holds at most " + *limit + "; remove a route first";
    return false;
  }
  return true;
}

void RouteSet::apply(const Action& action) {
  const auto remove = [this](const std::string& id) {
    const auto matches = std::ranges::equal_range(routes_, id, {}, idOf);
    return routes_.erase(matches.begin(), matches.end());
  };
  if (const auto* addition = std::get_if<AddRoute>(&action)) {
    const auto place = remove(addition->route.id);
    routes_.insert(place, std::make_shared<const Route>(addition->route));
  } else if (const auto* removal = std::get_if<RemoveRoute>(&action)) {
    remove(removal->id);
  }
}

}  // namespace VoxelForgeCore
