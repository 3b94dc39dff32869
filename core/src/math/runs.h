// Finds the parts of a wide block that a small feature can reach.
#pragma once

#include "math/points.h"

namespace VoxelForgeCore::detail {

/// Where some runs of kMaxLanes consecutive points start. The last run of a block may reach into
/// its arrays' spare elements.
using Runs = std::span<const std::int32_t>;

/// A box around each run of a block. It borrows its arrays from the Arena.
class RunBoxes {
 public:
  RunBoxes(const Points& points, Arena& arena);

  /// Valid until the next call.
  Runs meeting(const BoxQ& box) const;

  /// For the kernels.
  struct Arrays {
    std::array<std::span<std::int32_t>, 3> lows;
    std::array<std::span<std::int32_t>, 3> highs;
    std::span<std::int32_t> found;
  };

 private:
  Arrays arrays_;
};

/// Whether a block's runs are likely to be so much smaller than it that their boxes pay.
inline bool isWide(const Points& points) {
  return points.size() > 2 * kMaxLanes &&
         points.box.size()[points.box.longestAxis()] > 40 * kVoxelQ;
}

}  // namespace VoxelForgeCore::detail
