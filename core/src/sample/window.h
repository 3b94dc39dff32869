// A stretch of the log that is searched from its newest end.
#pragma once

#include <cstdint>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// The sequences above `after`, up to `last`. Nothing says where in it a place's brushes lie, so it
/// is taken in parts whose width follows what they turn out to hold, as in a galloping search.
struct Window {
  bool isEmpty() const { return last <= after; }

  Window newestPart() const { return {last - lesser(partWidth, last - after), last}; }
  /// Makes the parts narrower, for when the newest part holds too many brushes.
  void narrowParts() { partWidth = greater<std::uint64_t>((last - newestPart().after) / 8, 1); }
  void dropNewestPart(bool heldFew) {
    const std::uint64_t width = last - newestPart().after;
    last -= width;
    partWidth = lesser(width, UINT64_MAX / 4) * (heldFew ? 4 : 2);
  }

  std::uint64_t after = 0;
  std::uint64_t last = 0;
  std::uint64_t partWidth = UINT64_MAX;
};

}  // namespace VoxelForgeCore::detail
