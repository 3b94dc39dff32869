// A heal clamps the density to within some distance of the generated one. That allowance is zero
// inside the shape, and grows until it spans all densities at the hard reach. So a heal is
// continuous, leaves unedited terrain as it is, and changes nothing more when it is repeated.
#pragma once

#include <span>

#include "field/block.h"

namespace VoxelForgeCore::detail {

/// What a block's samples were before any brush. Only a heal reads them, so they are empty unless
/// one is to be applied.
struct GeneratedSamples {
  /// The block must be unedited. The copies lie in its arena.
  static GeneratedSamples copiedFrom(const Block& block);

  std::span<const float> density;
  /// Empty if the block has no materials.
  std::span<const std::int32_t> material;
};

/// `distances` are those of the heal's shape. Throws std::logic_error if `generated` lacks a
/// channel of the block.
void applyHeal(const Block& block, const GeneratedSamples& generated,
               std::span<const float> distances, float baseDensity);

Range boundHeal(const Range& density, const Range& generated, const Range& distance,
                float baseDensity);

}  // namespace VoxelForgeCore::detail
