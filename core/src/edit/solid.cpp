#include "edit/solid.h"

#include <algorithm>

#include "math/noise.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr double kToleranceVoxels = 1e-4;

/// The distance to where some shapes overlap, from the distance to each along its own axes.
double distanceToOverlap(const Vec3d& distances) {
  const auto [x, y, z] = distances;
  return length(Vec3d{greater(x, 0), greater(y, 0), greater(z, 0)}) +
         lesser(greater(x, greater(y, z)), 0);
}

/// To the hull of two spheres on the y axis, of which the first is at the origin.
double distanceToHull(const Vec3d& point, double span, double radius, double endRadius) {
  double along = endRadius > radius ? span : 0;
  if (const double slope = (endRadius - radius) / greater(span, 1e-30); std::abs(slope) < 1) {
    along = clampTo(point.y + point.x * slope / std::sqrt(1 - slope * slope), 0, span);
  }
  return length(Vec3d{point.x, point.y - along, 0}) -
         mix(radius, endRadius, along / greater(span, 1e-30));
}

/// It depends on the position in the world and on nothing but the roughness, so strokes that
/// overlap make one surface, and a fill covers exactly what the same carve dug.
Noise roughnessNoise(double roughness) {
  constexpr std::uint64_t kSeed = 0x726f756768;
  return {kSeed, {.frequency = 1 / greater(5 * roughness, 6), .octaves = 2}};
}

}  // namespace

bool isPlainShape(const EditBrush& brush) {
  return brush.shape <= EditBrush::Shape::roundedBox && brush.rotation == Vec3d{} &&
         !brush.endRadius && brush.roughness == 0;
}

double skirtOf(const EditBrush& brush) {
  if (brush.operation == EditBrush::Operation::heal) {
    return kHealSkirtVoxels;
  }
  const bool fadesOutside = brush.operation == EditBrush::Operation::densityOffset &&
                            brush.shape != EditBrush::Shape::sphere;
  return fadesOutside ? brush.falloff : 0;
}

Solid::Solid(const EditBrush& brush)
    : shape_(brush.shape),
      origin_(brush.a),
      rotation_(brush.rotation),
      size_(brush.b),
      radius_(brush.radius),
      endRadius_(brush.endRadius.value_or(shape_ == EditBrush::Shape::cone ? 0 : radius_)),
      roughness_(brush.roughness),
      overlap_(isPlainShape(brush) ? 0 : kOverlapVoxels) {
  if (hasAxis(shape_)) {
    length_ = length(brush.b - brush.a);
    size_ = rotation_.toWorld(brush.b - brush.a) * (1 / greater(length_, 1e-30));
    setOutline({{{-radius_, 0}, {radius_, 0}, {endRadius_, length_}, {-endRadius_, length_}}});
  } else if (shape_ == EditBrush::Shape::wedge) {
    const Vec3d toe{-size_.x, -size_.z};
    setOutline({toe, {size_.x, -size_.z}, {size_.x, size_.z}, toe});
  }
}

void Solid::setOutline(const std::array<Vec3d, 4>& corners) {
  for (std::size_t index = 0; index < outline_.size(); ++index) {
    const Vec3d along = corners[index + 1] - corners[index];
    // The tip of a cone is an edge of no length.
    outline_[index] = {corners[index], along, 1 / greater(dot(along, along), 1e-30)};
  }
}

double Solid::distanceToOutline(const Vec3d& point) const {
  double nearest = 1e30;
  double leastTurn = 0;
  for (const auto& [start, along, perSquaredLength] : outline_) {
    const Vec3d offset = point - start;
    const Vec3d away = offset - along * clampTo(dot(offset, along) * perSquaredLength, 0, 1);
    nearest = lesser(nearest, dot(away, away));
    leastTurn = lesser(leastTurn, along.x * offset.y - along.y * offset.x);
  }
  return leastTurn < 0 ? std::sqrt(nearest) : -std::sqrt(nearest);
}

double Solid::distanceAt(const Vec3d& offset) const {
  using enum EditBrush::Shape;
  if (shape_ == sphere) {
    return length(offset) - radius_ - overlap_;
  }
  if (hasAxis(shape_)) {
    const double along = dot(offset, size_);
    const Vec3d point{length(offset - size_ * along), along};
    return (shape_ == capsule ? distanceToHull(point, length_, radius_, endRadius_)
                              : distanceToOutline(point)) -
           overlap_;
  }
  const Vec3d local = rotation_.toLocal(offset);
  if (shape_ == roundedBox) {
    return distanceToOverlap(magnitudes(local) - size_ + Vec3d{radius_, radius_, radius_}) -
           radius_ - overlap_;
  }
  return distanceToOverlap(
             {distanceToOutline({local.x, local.z}), std::abs(local.y) - size_.y, -1e30}) -
         overlap_;
}

double Solid::support(const Vec3d& direction) const {
  using enum EditBrush::Shape;
  if (shape_ == sphere) {
    return radius_;
  }
  if (hasAxis(shape_)) {
    const double along = dot(direction, size_);
    const double share = shape_ == capsule ? 1 : std::sqrt(greater(1 - along * along, 0));
    return greater(radius_ * share, length_ * along + endRadius_ * share);
  }
  const Vec3d local = rotation_.toLocal(direction);
  if (shape_ == roundedBox) {
    return dot(magnitudes(local), size_ - Vec3d{radius_, radius_, radius_}) + radius_;
  }
  const double x = local.x * size_.x;
  const double z = local.z * size_.z;
  return std::max({-x - z, x - z, x + z}) + std::abs(local.y) * size_.y;
}

VoxelBox Solid::extent() const {
  VoxelBox box;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d direction;
    direction[axis] = 1;
    box.low[axis] = -support(direction * -1) - roughness_;
    box.high[axis] = support(direction) + roughness_;
  }
  return box;
}

double Solid::leastDistanceAt(const Vec3d& position) const {
  return distanceAt(position - origin_) - roughness_;
}

Vec3d Solid::gradientAt(const Vec3d& offset) const {
  constexpr double kStep = 1e-7;
  Vec3d gradient;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d step;
    step[axis] = kStep;
    gradient[axis] = (distanceAt(offset + step) - distanceAt(offset - step)) / (2 * kStep);
  }
  return gradient;
}

bool Solid::comesWithin(const VoxelBox& box, double margin) const {
  const Vec3d half = (box.high - box.low) * 0.5;
  return reaches(box.low - origin_ + half, half, margin + roughness_);
}

/// Branch and bound: a convex function lies above its tangent plane at the box's centre.
bool Solid::reaches(const Vec3d& centre, const Vec3d& half, double distance) const {
  const double gap = distanceAt(centre) - distance;
  if (gap <= kToleranceVoxels) {
    return true;
  }
  const Vec3d gradient = gradientAt(centre);
  if (gap > dot(magnitudes(gradient), half) + length(half) * kToleranceVoxels) {
    return false;
  }
  const int axis = half.z >= half.x && half.z >= half.y ? 2 : (half.y >= half.x ? 1 : 0);
  Vec3d quarter;
  quarter[axis] = half[axis] / 2;
  const Vec3d downhill = quarter * (gradient[axis] > 0 ? -1 : 1);
  return reaches(centre + downhill, half - quarter, distance) ||
         reaches(centre - downhill, half - quarter, distance);
}

std::span<float> Solid::distances(const Points& points, Arena& arena) const {
  const std::span<float> result = roughness_ > 0 ? roughnessNoise(roughness_).sample(points, arena)
                                                 : arena.filled(points.size(), 0.0f);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3d offset = toVoxels(Vec3i{points.x[i], points.y[i], points.z[i]}) - origin_;
    result[i] = static_cast<float>(distanceAt(offset) + roughness_ * clampTo(result[i], -1, 1));
  }
  return result;
}

Range Solid::bound(const BoxQ& box) const {
  const Vec3d half = toVoxels(box.size()) * 0.5;
  const Vec3d centre = toVoxels(box.low) - origin_ + half;
  const double middle = distanceAt(centre);
  const double descent = middle > 1 ? dot(magnitudes(gradientAt(centre)), half) : length(half);
  return Range{static_cast<float>(middle - descent), static_cast<float>(middle + length(half))}
      .padded(static_cast<float>(roughness_ + length(half) / 1024 + 1.0 / 64));
}

}  // namespace VoxelForgeCore::detail
