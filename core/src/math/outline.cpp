#include "math/outline.h"

#include <array>

namespace VoxelForgeCore::detail {
namespace {

/// Covers the rounding of a distance from the longest edge.
constexpr float kOutlineMargin = 1.0f / 8;
/// An edge's slope is extrapolated no further than the heights of this many edges on each side.
constexpr std::size_t kSlopeNeighbours = 3;

/// An edge contributes to a column's height if it is less than this much further from the column
/// than the nearest edge is.
constexpr float blendWidth(float distance) { return 2 + greater(distance, 0) / 2; }

}  // namespace

float Outline::Edge::shareAt(std::int32_t xQ, std::int32_t yQ) const {
  return (offsetVoxels(xQ, startQ.x) * way.x + offsetVoxels(yQ, startQ.y) * way.y) *
         perSquaredLength;
}

float Outline::Edge::distanceAt(std::int32_t xQ, std::int32_t yQ) const {
  const float share = clampTo(shareAt(xQ, yQ), 0, 1);
  return root(squared(offsetVoxels(xQ, startQ.x) - way.x * share) +
              squared(offsetVoxels(yQ, startQ.y) - way.y * share)) -
         mix(radius, endRadius, share);
}

Outline::Outline(std::span<const PathPoint> points, bool isClosed) : isClosed_(isClosed) {
  std::vector<BoxQ> boxes;
  for (std::size_t index = 0; index + (isClosed ? 0 : 1) < points.size(); ++index) {
    const PathPoint& start = points[index];
    const PathPoint& end = points[(index + 1) % points.size()];
    Edge edge{.startQ = toQ(start.position),
              .endQ = toQ(end.position),
              .radius = static_cast<float>(start.radius),
              .endRadius = static_cast<float>(end.radius)};
    edge.way = convert<float>(toVoxels(edge.endQ - edge.startQ));
    const float squaredLength = squared(edge.way.x) + squared(edge.way.y);
    edge.perSquaredLength = squaredLength > 0 ? 1 / squaredLength : 0;
    for (std::size_t near = index - lesser(index, kSlopeNeighbours);
         near < lesser(index + 2 + kSlopeNeighbours, points.size()); ++near) {
      edge.rises =
          edge.rises.joined(Range::of(offsetVoxels(toQ(points[near].position.z), edge.startQ.z)));
    }
    steepness_ = greater(steepness_,
                         1 + magnitude(edge.endRadius - edge.radius) * root(edge.perSquaredLength));
    boxes.push_back(atEveryHeight(BoxQ::at(edge.startQ)
                                      .joined(BoxQ::at(edge.endQ))
                                      .grown(toQ(greater(start.radius, end.radius)))));
    edges_.push_back(edge);
  }
  tree_ = BoxTree(boxes);
}

Outline Outline::circle(const Vec3d& centre, double radius) {
  return strip(std::array{PathPoint{centre, radius}, PathPoint{centre, radius}});
}

Outline Outline::polygon(std::span<const Vec3d> corners) {
  std::vector<PathPoint> points;
  for (const Vec3d& corner : corners) {
    points.push_back({corner});
  }
  return {points, true};
}

Outline Outline::strip(std::span<const PathPoint> path) { return {path, false}; }

BoxQ Outline::reach(float distance) const {
  return atEveryHeight(tree_.bounds().grown(toQ(distance + kOutlineMargin)));
}

std::vector<std::uint32_t> Outline::stepsNear(const BoxQ& box, float distance) const {
  return tree_.meeting(box.grown(toQ(distance + kOutlineMargin)));
}

std::span<float> Outline::distances(const Points& columns, float limit, Arena& arena) const {
  const std::span<float> nearest = arena.filled(columns.size(), limit);
  for (const std::uint32_t index : stepsNear(columns.box, limit)) {
    forEach(columns.size(), [=, edge = edges_[index], x = columns.x, y = columns.y](std::size_t i) {
      nearest[i] = lesser(nearest[i], greater(edge.distanceAt(x[i], y[i]), -limit));
    });
  }
  if (isClosed_) {
    negateInside(columns, nearest);
  }
  return nearest;
}

/// A ray toward +x crosses the edges an odd number of times from inside. Integers make it exact.
void Outline::negateInside(const Points& columns, std::span<float> distances) const {
  BoxQ rays = columns.box;
  rays.high.x = kEverywhere.high.x;
  for (const std::uint32_t index : tree_.meeting(rays)) {
    const Edge& edge = edges_[index];
    const Vec3i& lower = edge.way.y > 0 ? edge.startQ : edge.endQ;
    const Vec3i way = (edge.way.y > 0 ? edge.endQ : edge.startQ) - lower;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::int64_t x = std::int64_t{columns.x[i]} - lower.x;
      const std::int64_t y = std::int64_t{columns.y[i]} - lower.y;
      const bool crosses = y >= 0 && y < way.y && x * way.y < y * way.x;
      distances[i] = crosses ? -distances[i] : distances[i];
    }
  }
}

Range Outline::bound(const BoxQ& box, float limit) const {
  if (!reach(limit).meets(box)) {
    return Range::of(limit);
  }
  const Vec3f size = convert<float>(toVoxels(box.size()));
  const float spread = root(squared(size.x) + squared(size.y)) / 2 * steepness_ + kOutlineMargin;
  if (spread > kTileCells << kMaxLod) {
    return Range::around(limit);
  }
  Arena arena;
  const float middle = distances(Points::single(box.centre(), arena), limit + spread, arena)[0];
  return clampTo(Range::of(middle).padded(spread), -limit, limit);
}

std::span<float> Outline::pathHeights(const Points& columns, std::span<const float> distances,
                                      float limit, std::int32_t baseQ, Arena& arena) const {
  const std::span<float> sums = arena.filled(columns.size(), 0.0f);
  const std::span<float> weights = arena.filled(columns.size(), 0.0f);
  for (const std::uint32_t index : stepsNear(columns.box, limit + blendWidth(limit))) {
    forEach(columns.size(), [=, edge = edges_[index], x = columns.x, y = columns.y](std::size_t i) {
      const float further = greater(edge.distanceAt(x[i], y[i]) - distances[i], 0);
      const float weight = squared(greater(1 - further / blendWidth(distances[i]), 0));
      const float rise =
          clampTo(edge.way.z * edge.shareAt(x[i], y[i]), edge.rises.low, edge.rises.high);
      sums[i] += weight * (offsetVoxels(edge.startQ.z, baseQ) + rise);
      weights[i] += weight;
    });
  }
  forEach(columns.size(), [=](std::size_t i) { sums[i] /= greater(weights[i], 1e-6f); });
  return sums;
}

}  // namespace VoxelForgeCore::detail
