// Turns a colour map or a splat map into a map of materials.
#pragma once

#include <span>

#include "asset/map_pages.h"

namespace VoxelForgeCore::detail {

inline constexpr int kNoMaterial = -1;

/// One line of a map's legend.
struct LegendEntry {
  /// The keys from here on are the red, green, blue and alpha channels.
  static constexpr int kFirstChannel = 1 << 24;

  bool isChannel() const { return key >= kFirstChannel; }

  /// A colour as 0xRRGGBB, or a channel.
  int key;
  /// An id, or kNoMaterial.
  int material;
};

/// A pixel of a map of materials. The lead places the border between two pixels: it lies nearer
/// to the one that is less sure of its material.
struct MaterialLabel {
  static constexpr int kLeadBits = 7;
  static constexpr int kGreatestLead = (1 << kLeadBits) - 1;

  static MaterialLabel of(std::uint16_t pixel) {
    return {(pixel >> kLeadBits) - 1, pixel & kGreatestLead};
  }
  std::uint16_t pixel() const {
    return static_cast<std::uint16_t>((material + 1) << kLeadBits | lead);
  }

  int material;
  /// How far it is ahead of the next material, from 1 to kGreatestLead.
  int lead;
};

/// The legend holds only colours or only channels. A pixel takes the nearest colour, unless it is
/// transparent; or the strongest channel, unless the channels leave more over than that. The legend
/// is sorted. Throws InputError.
Map labelMaterials(const ColorImage& image, std::span<const LegendEntry> legend);

}  // namespace VoxelForgeCore::detail
