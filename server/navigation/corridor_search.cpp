#include "server/navigation/corridor_search.h"

#include <algorithm>
#include <cmath>

#include "server/navigation/vectors.h"

namespace voxelforge::server {
namespace {

/// Weighted A*: a slightly longer way is the price of loading far fewer tiles.
constexpr double kHeuristicWeight = 1.25;
/// No two points of a polygon are further apart on the level.
constexpr double kPolygonDiagonalVoxels = 12;
/// Enough to take a point off a polygon's edge.
constexpr double kInsetVoxels = 1.0 / 16;

/// The point of a portal inside the area that lies nearest the straight way to the goal.
std::optional<core::Vec3d> crossingOf(const Portal& portal, const core::Vec3d& from,
                                      const core::Vec3d& goal, const core::VoxelBox& area) {
  double first = 0;
  double last = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double run = portal.end[axis] - portal.start[axis];
    const double toLow = area.low[axis] - portal.start[axis];
    const double toHigh = area.high[axis] - portal.start[axis];
    if (run != 0) {
      first = std::max(first, std::min(toLow / run, toHigh / run));
      last = std::min(last, std::max(toLow / run, toHigh / run));
    } else if (toLow > 0 || toHigh < 0) {
      return std::nullopt;
    }
  }
  if (first > last) {
    return std::nullopt;
  }
  // The shortest way from `from` to `goal` through the portal's line crosses it between their
  // projections onto it, and divides that span in the ratio of their distances from the line.
  const double runX = portal.end.x - portal.start.x;
  const double runY = portal.end.y - portal.start.y;
  const auto along = [&](const core::Vec3d& point) {
    return (point.x - portal.start.x) * runX + (point.y - portal.start.y) * runY;
  };
  const auto away = [&](const core::Vec3d& point) {
    return std::abs((point.x - portal.start.x) * runY - (point.y - portal.start.y) * runX);
  };
  const double scale = (away(from) + away(goal)) * (runX * runX + runY * runY);
  const double best =
      scale > 0 ? (along(from) * away(goal) + along(goal) * away(from)) / scale : 0.5;
  return partWay(portal.start, portal.end, std::clamp(best, first, last));
}

}  // namespace

CorridorSearch::CorridorSearch(SearchMesh& mesh, const End& start, const End& goal)
    : mesh_(mesh), start_(start), goal_(goal), nodes_(mesh.polygonCount()), nearest_(start) {
  nodes_[mesh.indexOf(start.polygon)] = {.position = start.position, .cost = 0};
  open_.emplace(0, start.polygon);
}

CorridorSearch::State CorridorSearch::run(std::size_t stallTiles) {
  std::size_t tilesWhenNearer = mesh_.tileCount();
  while (!open_.empty()) {
    if (mesh_.tileCount() - tilesWhenNearer >= stallTiles) {
      return State::stalled;
    }
    const dtPolyRef polygon = open_.top().second;
    open_.pop();
    if (polygon == goal_.polygon) {
      nearest_ = goal_;
      return State::found;
    }
    Node& node = nodes_[mesh_.indexOf(polygon)];
    if (std::exchange(node.isClosed, true)) {
      continue;
    }
    if (noteIfNearest(polygon, node)) {
      tilesWhenNearer = mesh_.tileCount();
    }
    expand(polygon);
  }
  return mesh_.hasRefusedTile() ? State::stalled : State::exhausted;
}

void CorridorSearch::expand(dtPolyRef polygon) {
  mesh_.loadPortals(polygon, portals_);
  nodes_.resize(mesh_.polygonCount());
  const Node& node = nodes_[mesh_.indexOf(polygon)];
  for (const Portal& portal : portals_) {
    Node& next = nodes_[mesh_.indexOf(portal.polygon)];
    const std::optional<core::Vec3d> crossing =
        next.isClosed ? std::nullopt
                      : crossingOf(portal, node.position, goal_.position, mesh_.area());
    if (!crossing) {
      continue;
    }
    // Two ways into a polygon enter it at different points, so they are compared by cost plus the
    // distance left to the goal, and not by cost alone.
    const double cost = node.cost + straightDistance(node.position, *crossing);
    const double left = straightDistance(*crossing, goal_.position);
    if (cost + left < next.cost + straightDistance(next.position, goal_.position)) {
      next = {*crossing, cost, polygon};
      open_.emplace(cost + kHeuristicWeight * left, portal.polygon);
    }
  }
}

bool CorridorSearch::noteIfNearest(dtPolyRef polygon, const Node& node) {
  const double least = straightDistance(nearest_.position, goal_.position);
  if (straightDistance(node.position, goal_.position) - 2 * kPolygonDiagonalVoxels > least) {
    return false;
  }
  const core::Vec3d point = mesh_.nearestPointOf(polygon, goal_.position);
  if (!(straightDistance(point, goal_.position) < least)) {
    return false;
  }
  nearest_ = {point, polygon};
  return true;
}

std::vector<core::Vec3d> CorridorSearch::corners() const {
  std::vector<dtPolyRef> corridor;
  for (dtPolyRef polygon = nearest_.polygon; polygon != 0;
       polygon = nodes_[mesh_.indexOf(polygon)].parent) {
    corridor.push_back(polygon);
  }
  std::ranges::reverse(corridor);
  core::Vec3d end = nearest_.position;
  if (end != goal_.position && end != start_.position) {
    // The nearest point is mostly on an edge, from where the next search might start on a floor
    // across that edge. So the line ends in the middle of the square just inside it.
    const core::Vec3d centre = mesh_.centreOf(nearest_.polygon);
    end = partWay(end, centre, kInsetVoxels / std::max(levelDistance(end, centre), kInsetVoxels));
    end = {std::round(end.x), std::round(end.y), end.z};
  }
  return mesh_.pullString(corridor, start_.position, end);
}

}  // namespace voxelforge::server
