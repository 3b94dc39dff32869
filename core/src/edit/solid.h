// The geometry of any brush, in double precision.
#pragma once

#include <array>
#include <span>

#include "VoxelForgeCore/edit.h"
#include "math/points.h"
#include "math/range.h"
#include "math/rotation.h"

namespace VoxelForgeCore::detail {

/// Whether `b` is an end of the shape's axis.
constexpr bool hasAxis(EditBrush::Shape shape) {
  using enum EditBrush::Shape;
  return shape == capsule || shape == cylinder || shape == cone;
}

/// Whether a `Shape` can stand for it, whose kernels are faster.
bool isPlainShape(const EditBrush& brush);

/// A heal is exact up to its shape's surface, so it must blend outside it, and can change signs
/// this far out.
inline constexpr float kHealSkirtVoxels = 1;

/// How far past its shape a density offset fades, or a heal changes signs.
double skirtOf(const EditBrush& brush);

/// Rounding the positions of two oblique shapes that touch can leave a gap between them. Each shape
/// that is not plain is larger by this, whatever its operation, which closes the gap.
inline constexpr double kOverlapVoxels = 1.0 / 128;

/// Without its roughness, every shape is convex and its distance exact. Its bounds rest on that.
class Solid {
 public:
  /// The brush must be quantised.
  explicit Solid(const EditBrush& brush);

  /// Where its origin and its turned axes are.
  const Vec3d& origin() const { return origin_; }
  const Rotation& rotation() const { return rotation_; }

  /// The box around it, from its origin, with all that roughness can add.
  VoxelBox extent() const;
  /// The least distance that roughness can give at a position. It is convex.
  double leastDistanceAt(const Vec3d& position) const;
  /// Whether `leastDistanceAt` is at most `margin` anywhere in a closed box, within 1/10,000 voxel.
  bool comesWithin(const VoxelBox& box, double margin) const;

  std::span<float> distances(const Points& points, Arena& arena) const;
  Range bound(const BoxQ& box) const;

 private:
  /// A side of a convex outline that runs counter-clockwise. Its vectors lie in the xy plane.
  struct Edge {
    Vec3d start;
    Vec3d along;
    double perSquaredLength{};
  };

  void setOutline(const std::array<Vec3d, 4>& corners);
  double distanceToOutline(const Vec3d& point) const;

  // These take offsets from the origin, and leave out the roughness.
  double distanceAt(const Vec3d& offset) const;
  /// Only outside the shape, where the distance is smooth.
  Vec3d gradientAt(const Vec3d& offset) const;
  bool reaches(const Vec3d& centre, const Vec3d& half, double distance) const;
  /// How far the shape extends in the direction of a unit vector.
  double support(const Vec3d& direction) const;

  EditBrush::Shape shape_;
  Vec3d origin_;
  Rotation rotation_;
  /// The half-extents, or else the turned axis as a unit vector.
  Vec3d size_;
  double length_ = 0;
  double radius_;
  double endRadius_;
  double roughness_;
  double overlap_;
  /// A wedge's triangular side; or the section along the axis of a cylinder or cone, without the
  /// edge on the far side of that axis.
  std::array<Edge, 3> outline_{};
};

}  // namespace VoxelForgeCore::detail
