// A brush in the form that is applied.
#pragma once

#include "VoxelForgeCore/edit.h"
#include "field/block.h"
#include "math/shape.h"

namespace VoxelForgeCore::detail {

/// Whether it sets the density from the distance to its shape.
constexpr bool isHard(EditBrush::Operation operation) {
  return operation == EditBrush::Operation::carve || operation == EditBrush::Operation::addRock;
}

/// Such a density, distance * B / 2, has saturated this far from the shape.
inline constexpr float kHardReachVoxels = 2;

class Brush {
 public:
  /// The brush must be quantised.
  explicit Brush(const EditBrush& brush);

  /// What it was made from.
  EditBrush description() const;

  /// Outside this box the brush changes no bit.
  const BoxQ& reach() const { return reach_; }
  /// Outside this one it turns no rock to air, and no air to rock.
  BoxQ signReach() const { return shape_.reach(fadedAt()); }
  /// False only if it turns no rock to air and no air to rock in the box.
  bool mayChangeSigns(const BoxQ& box) const;
  bool placesMaterial() const { return placesMaterial_; }

  /// Takes and leaves saturated densities, and changes the materials if the block has them. It
  /// raises no density past the block's `digLimit` or, in version 1, its `guard`.
  void apply(const Block& block, float baseDensity) const;
  Range bound(const BoxQ& box, const Range& density, float baseDensity) const;

 private:
  template <EditBrush::Operation kOperation, typename T>
  T applied(const T& density, const T& distance, float fadedAt, float baseDensity) const;
  template <typename Use>
  auto withOperation(Use use) const;

  /// The distance from the shape past which the brush changes no sign.
  float fadedAt() const;
  /// Whether samples on the shape's own surface must be moved inside it.
  bool closesSurface() const;
  std::span<const float> limitsIn(const Block& block) const;
  void paint(const Block& block, std::span<const float> distances) const;

  Shape shape_;
  BoxQ reach_;
  float strength_;
  float falloff_;
  EditBrush::Operation operation_;
  bool isSphere_;
  bool placesMaterial_;
  std::uint8_t material_;
  std::uint8_t version_;
};

}  // namespace VoxelForgeCore::detail
