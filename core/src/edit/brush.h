// A brush in the form that is applied.
#pragma once

#include <bitset>
#include <memory>
#include <optional>

#include "VoxelForgeCore/edit.h"
#include "edit/healing.h"
#include "edit/operations.h"
#include "edit/sculpting.h"
#include "edit/solid.h"
#include "field/block.h"
#include "math/shape.h"

namespace VoxelForgeCore::detail {

/// The radius of a harvest or a planting that is at its anchor.
inline constexpr double kAnchoredRadius = kVoxelsPerQ;

/// Whether the brush uses its `spare`.
inline bool canSpare(const EditBrush& brush) {
  return brush.operation == EditBrush::Operation::paint ||
         (canDig(brush) && brush.operation != EditBrush::Operation::heal);
}

class Brush {
 public:
  /// The brush must be quantised. One that needs a stamp's grid does nothing without it.
  explicit Brush(const EditBrush& brush, std::shared_ptr<const StampGrid> grid = nullptr);

  /// What it was made from.
  EditBrush description() const;

  /// Outside this box the brush changes no bit.
  const BoxQ& reach() const { return reach_; }
  static BoxQ reachOf(const EditBrush& brush);
  /// The same, cut to the stamp of a smooth, an erode or a collapse.
  BoxQ changedBox() const {
    return sculpting() != nullptr ? sculpting()->narrowed(reach_) : reach_;
  }
  /// Outside this box the brush turns no rock to air, and no air to rock.
  BoxQ signReach() const;
  /// False only if it turns no rock to air and no air to rock in the box.
  bool mayChangeSigns(const BoxQ& box) const;
  EditBrush::Operation operation() const { return operation_; }
  /// About how many plain brushes take as long to apply.
  std::size_t weight() const { return solid() != nullptr || sculpting() != nullptr ? 12 : 1; }
  /// Whether it can change a material, as a heal can too.
  bool placesMaterial() const { return placesMaterial_; }
  /// Such a brush needs the block's `GeneratedSamples`.
  bool isHeal() const { return operation_ == EditBrush::Operation::heal; }
  /// True only if it returns every sample in the box to the generated one, so that no earlier
  /// brush matters there.
  bool heals(const BoxQ& box) const;
  /// Whether all that it does to a density is to clamp it, between limits that only the position
  /// decides. Air that such a brush turns to rock takes `material()`, unless it is a heal.
  bool isClamp() const {
    using enum EditBrush::Operation;
    return !spares() && (operation_ == carve || operation_ == addRock || operation_ == flatten ||
                         operation_ == heal);
  }
  std::int32_t material() const { return material_; }
  /// Such a brush needs the block's materials even for its densities.
  bool spares() const { return details_ && details_->isSpared.any(); }

  /// Takes and leaves saturated densities, and changes the materials if the block has them. It
  /// raises no density past the block's `digLimit` or, in version 1, its `guard`.
  void apply(const Block& block, float baseDensity, const GeneratedSamples& generated = {}) const;
  /// `density` is the box's range before this brush, and `generated` its range before any.
  Range bound(const BoxQ& box, const Range& density, const Range& generated,
              float baseDensity) const;

 private:
  /// What most brushes lack. A world keeps every brush, so this is held apart.
  struct Details {
    EditBrush description;
    /// In place of `shape_`, unless that is plain.
    std::optional<Solid> solid;
    /// For an operation with the trait `kSculpts`.
    std::optional<Sculpting> sculpting;
    std::bitset<256> isSpared;
  };

  template <typename Use>
  auto withOperation(Use use) const;

  const Solid* solid() const { return details_ && details_->solid ? &*details_->solid : nullptr; }
  const Sculpting* sculpting() const {
    return details_ && details_->sculpting ? &*details_->sculpting : nullptr;
  }
  Range distanceBound(const BoxQ& box) const;
  /// The distance from the shape past which the brush changes no sign.
  float fadedAt() const;
  /// Whether samples on the shape's own surface must be moved inside it.
  bool closesSurface() const;
  std::span<const float> limitsIn(const Block& block) const;
  bool isSpared(std::int32_t material) const;
  /// Whether the material of a sample may change.
  bool mayPaint(const Block& block, std::size_t index) const;

  void setDensities(const Block& block, std::span<float> distances, float baseDensity) const;
  void setMaterials(const Block& block, std::span<const float> distances,
                    std::span<const float> before) const;

  Shape shape_;
  BoxQ reach_;
  float strength_;
  float falloff_;
  EditBrush::Operation operation_;
  bool isSphere_;
  bool placesMaterial_;
  std::uint8_t material_;
  std::uint8_t version_;
  std::shared_ptr<const Details> details_;
};

}  // namespace VoxelForgeCore::detail
