#include "math/shape.h"

#include <cmath>

namespace VoxelForgeCore::detail {
namespace {

/// Covers the kernels' rounding, for shapes thousands of voxels long too.
constexpr float kDistanceMargin = 1.0f / 64;

Vec2f levelDirection(const Vec3d& heading) {
  return {static_cast<float>(heading.x), static_cast<float>(heading.y)};
}

/// The distance from a segment is convex, so its tangent plane at the box's centre lies below it.
Range capsuleBound(const Shape& shape, const BoxQ& box) {
  const Vec3f half = convert<float>(box.size()) * (kVoxelsPerQ / 2);
  const Vec3f centre = convert<float>(box.low - shape.originQ) * kVoxelsPerQ + half;
  const float squaredLength = dot(shape.size, shape.size);
  const float perSquaredLength = squaredLength > 0 ? 1 / squaredLength : 0;
  const float middle = dot(centre, shape.size) * perSquaredLength;
  const Range along = Range::around(dot(magnitudes(shape.size), half) * perSquaredLength) + middle;
  const Vec3f away = centre - shape.size * clampTo(middle, 0, 1);
  const float distance = length(away);
  const float descent = dot(magnitudes(away), half);
  const float nearest = distance > 1 ? greater(distance - descent / distance, 0) : 0;
  const Range radii =
      mix(Range::of(shape.radius), Range::of(shape.endRadius), clampTo(along, 0, 1));
  return (Range{nearest, distance + length(half)} - radii).padded(length(half) / 1024);
}

/// How far a box lies from the shape's centre along each of the shape's own axes.
Vec3<Range> localMagnitudes(const Shape& shape, const BoxQ& box) {
  const Range x = offsetRange(box, 0, shape.originQ.x);
  const Range y = offsetRange(box, 1, shape.originQ.y);
  return {magnitude(x * shape.heading.x + y * shape.heading.y),
          magnitude(y * shape.heading.x - x * shape.heading.y),
          magnitude(offsetRange(box, 2, shape.originQ.z))};
}

Range ellipsoidBound(const Shape& shape, const BoxQ& box) {
  const Vec3<Range> local = localMagnitudes(shape, box);
  Range level;
  Range slope;
  Range radii = Range::of(shape.size.x);
  for (int axis = 0; axis < 3; ++axis) {
    const float inverse = 1 / shape.size[axis];
    level = level + squared(local[axis] * inverse);
    slope = slope + squared(local[axis] * (inverse * inverse));
    radii = radii.joined(Range::of(shape.size[axis]));
  }
  constexpr float kTiny = 1e-12f;
  const Range radius{level.low / (slope.high + kTiny),
                     (level.high + kTiny) / (slope.low + kTiny * kTiny)};
  return (root(level) - 1) * clampTo(root(radius), radii.low, radii.high);
}

Range roundedBoxBound(const Shape& shape, const BoxQ& box) {
  const Vec3<Range> local = localMagnitudes(shape, box);
  const Range x = local.x - (shape.size.x - shape.radius);
  const Range y = local.y - (shape.size.y - shape.radius);
  const Range z = local.z - (shape.size.z - shape.radius);
  return root(squared(greater(x, 0)) + squared(greater(y, 0)) + squared(greater(z, 0))) +
         lesser(greater(x, greater(y, z)), 0) - shape.radius;
}

}  // namespace

Shape Shape::capsule(const Vec3d& start, const Vec3d& end, double radius, double endRadius) {
  return {Kind::capsule, toQ(start), convert<float>(toVoxels(toQ(end) - toQ(start))),
          static_cast<float>(radius), static_cast<float>(endRadius)};
}

Shape Shape::capsule(const Vec3d& start, const Vec3d& end, double radius) {
  return capsule(start, end, radius, radius);
}

Shape Shape::ellipsoid(const Vec3d& centre, const Vec3d& radii, const Vec3d& heading) {
  return {Kind::ellipsoid, toQ(centre), convert<float>(radii), 0, 0, levelDirection(heading)};
}

Shape Shape::roundedBox(const Vec3d& centre, const Vec3d& halfExtents, double radius,
                        const Vec3d& heading) {
  return {Kind::roundedBox,           toQ(centre), convert<float>(halfExtents),
          static_cast<float>(radius), 0,           levelDirection(heading)};
}

BoxQ Shape::reach(float distance) const {
  distance += kDistanceMargin;
  if (kind == Kind::capsule) {
    return BoxQ::at(originQ)
        .joined(BoxQ::at(originQ + toQ(convert<double>(size))))
        .grown(toQ(greater(radius, endRadius) + distance));
  }
  Vec3f half = size + Vec3f{distance, distance, distance};
  if (kind == Kind::ellipsoid) {
    // Off its axes an ellipsoid's distance is an underestimate, at worst by the ratio of its
    // thinnest axis to its longest.
    half = size * (1 + distance / lesser(size.x, lesser(size.y, size.z)));
  }
  const float along = std::abs(heading.x);
  const float across = std::abs(heading.y);
  return BoxQ::at(originQ).grown(
      toQ({half.x * along + half.y * across, half.x * across + half.y * along, half.z}));
}

Range Shape::bound(const BoxQ& box) const {
  const Range distance = kind == Kind::capsule     ? capsuleBound(*this, box)
                         : kind == Kind::ellipsoid ? ellipsoidBound(*this, box)
                                                   : roundedBoxBound(*this, box);
  return distance.padded(kDistanceMargin);
}

std::span<float> Shape::distances(const Points& points, Arena& arena) const {
  const std::span<float> result = arena.filled(points.size(), 1e9f);
  joinInto(result, points, 0);
  return result;
}

}  // namespace VoxelForgeCore::detail
