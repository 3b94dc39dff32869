// An area on the map: a circle, a polygon or a strip along a path.
#pragma once

#include <span>
#include <vector>

#include "math/box_tree.h"
#include "math/points.h"
#include "math/range.h"
#include "math/spline.h"

namespace VoxelForgeCore::detail {

/// Distances are level, in voxels, negative inside, and cut off at plus and minus a `limit`. A
/// column's results do not depend on the other columns. Immutable, and safe to share.
class Outline {
 public:
  static Outline circle(const Vec3d& centre, double radius);
  /// A polygon that crosses itself holds what an odd number of its edges surround.
  static Outline polygon(std::span<const Vec3d> corners);
  static Outline strip(std::span<const PathPoint> path);

  /// A box of every height, outside which the distance is over `distance`.
  BoxQ reach(float distance) const;
  std::span<float> distances(const Points& columns, float limit, Arena& arena) const;
  Range bound(const BoxQ& box, float limit) const;

  /// The heights of a strip's path above `baseQ`, at columns whose `distances` are under the limit.
  /// They are level across the strip, and blend where two stretches are about equally near.
  std::span<float> pathHeights(const Points& columns, std::span<const float> distances, float limit,
                               std::int32_t baseQ, Arena& arena) const;
  /// The steps of a strip that come within `distance` of the box. Step i starts at point i.
  std::vector<std::uint32_t> stepsNear(const BoxQ& box, float distance) const;

 private:
  struct Edge {
    /// How far along the edge's line a column lies: 0 at its start and 1 at its end.
    float shareAt(std::int32_t xQ, std::int32_t yQ) const;
    float distanceAt(std::int32_t xQ, std::int32_t yQ) const;

    Vec3i startQ;
    Vec3i endQ;
    Vec3f way;
    float perSquaredLength;
    float radius;
    float endRadius;
    /// The heights of the nearby edges, above this edge's start. Extrapolating its slope gives no
    /// height outside this range.
    Range rises;
  };

  Outline(std::span<const PathPoint> points, bool isClosed);

  void negateInside(const Points& columns, std::span<float> distances) const;

  std::vector<Edge> edges_;
  BoxTree tree_;
  bool isClosed_;
  /// The most that the distance changes in a voxel.
  float steepness_ = 1;
};

}  // namespace VoxelForgeCore::detail
