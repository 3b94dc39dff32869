// Giving a material to part of a block.
#pragma once

#include <algorithm>

#include "field/op.h"

namespace VoxelForgeCore::detail {

/// Ids in the built-in palette that ops use by default.
inline constexpr int kStoneMaterial = 0;
inline constexpr int kBedrockMaterial = 1;
inline constexpr int kSoilMaterial = 2;
inline constexpr int kGrassMaterial = 3;
inline constexpr int kSandMaterial = 4;
inline constexpr int kLimestoneMaterial = 6;
inline constexpr int kCrystalMaterial = 14;
inline constexpr int kIronMaterial = 16;

/// A cover of this much changes neither the material nor the guard.
inline constexpr float kPaintReach = 2.5f;

class Paint {
 public:
  Paint(int material, const OpContext& context)
      : material_(material),
        baseDensity_(context.baseDensity),
        diggable_(std::ranges::find(*context.palette, material, &Material::id)->diggable) {}

  static constexpr Channels kWrites = kMaterial | kGuard;

  /// Paints the samples where `cover(i)` is negative. The cover should be about the distance, in
  /// voxels, to the edge of the painted part, so that undiggable rock has smooth walls.
  template <typename Cover>
  void apply(const Block& block, Cover cover) const {
    forEach(block.material.size(),
            [cover, id = material_, material = block.material](std::size_t i) {
              material[i] = cover(i) < 0 ? (material[i] & kCeilingBit) | id : material[i];
            });
    forEach(block.guard.size(), [cover, *this, guard = block.guard](std::size_t i) {
      const float own = clampTo(cover(i) * (baseDensity_ / 2), -baseDensity_, baseDensity_);
      guard[i] = diggable_ ? greater(guard[i], -own) : lesser(guard[i], own);
    });
  }

  void applyEverywhere(const Block& block) const {
    apply(block, [](std::size_t) { return -kFarDistance; });
  }

 private:
  std::int32_t material_;
  float baseDensity_;
  bool diggable_;
};

}  // namespace VoxelForgeCore::detail
