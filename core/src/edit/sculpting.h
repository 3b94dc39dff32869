// Flatten, smooth, erode, paste and collapse. Each names a target density for every point, and
// moves toward it no further than a carve or a fill of its shape would. So it changes no sign
// outside the shape, and leaves the shape's own smooth wall at its edge.
#pragma once

#include <bitset>
#include <memory>
#include <span>

#include "VoxelForgeCore/edit.h"
#include "asset/stamp_grid.h"
#include "field/block.h"
#include "math/rotation.h"
#include "math/shape.h"

namespace VoxelForgeCore::detail {

/// A density of 0 is air, so the surface of added rock would be air, and blocks that touch would
/// not join. Only the inside moves, so a fill covers exactly the samples that a carve of the same
/// shape does.
inline float closedDistance(float distance) {
  return distance <= 0 ? lesser(distance, -kVoxelsPerQ) : distance;
}

/// The voxels past its reach from which a brush is resolved.
int readMarginOf(const EditBrush& brush);

/// The whole voxel from which the stamp of a smooth, an erode or a collapse is placed.
Vec3i reliefAnchor(const EditBrush& brush);

/// The change of density in the stamp of such a brush. Throws InputError if it is damaged, or no
/// brush of that operation could have made it.
StampGrid unpackChange(const EditBrush& brush);

class Sculpting {
 public:
  Sculpting(const EditBrush& brush, std::shared_ptr<const StampGrid> grid);

  /// Sets the densities. `distances` are those of the brush's shape, which a paste cuts to its
  /// stamp.
  void apply(const Block& block, std::span<float> distances, float baseDensity) const;
  Range bound(const BoxQ& box, const Range& density, Range distance, float baseDensity) const;
  /// The part of a box in which it can change anything.
  BoxQ narrowed(const BoxQ& box) const;

  /// The material of the rock that it places.
  std::uint8_t materialAt(const Vec3i& positionQ) const;
  /// Whether rock that stays rock takes that material too.
  bool replacesRock() const;

 private:
  /// The densities that it moves toward.
  std::span<float> targetsIn(const Block& block, std::span<float> distances,
                             float baseDensity) const;

  /// A position from the stamp's anchor, along its axes.
  Vec3i inStamp(const Vec3i& positionQ) const;
  float heightAbovePlane(const Vec3i& positionQ) const;

  EditBrush::Operation operation_;
  EditBrush::Direction direction_;
  /// A point on the plane, or the stamp's anchor.
  Vec3i anchorQ_;
  Vec3d normal_;
  Rotation rotation_;
  std::shared_ptr<const StampGrid> grid_;
  std::uint8_t material_;
  /// The stamp's materials that are replaced by `material_`.
  std::bitset<256> isSubstituted_;
};

}  // namespace VoxelForgeCore::detail
