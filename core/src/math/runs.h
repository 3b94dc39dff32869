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
  /// Each point has a margin, and counts for a box only if it lies at least that far inside it.
  RunBoxes(const Points& points, std::span<const std::int32_t> marginsQ, Arena& arena);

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

/// As `forEach`, but calls `body(point, i)` for each lane of the runs, which `i` counts.
template <typename Body>
void forEachLane(Runs runs, Body body) {
  const auto inRun = [=](std::size_t run) {
    const std::size_t first = runs[run];
    VOXELFORGE_INDEPENDENT_ITERATIONS
#ifdef __GNUC__
#pragma GCC unroll 1  // Unrolled, it would not be vectorised.
#endif
    for (std::size_t lane = 0; lane < kMaxLanes; ++lane) {
      body(first + lane, run * kMaxLanes + lane);
    }
  };
#ifdef VOXELFORGE_WIDE_LOOPS
  if (const std::size_t lanes = vectorLanes(); lanes >= 8) {
    return lanes >= 16 ? forEachAvx512(runs.size(), inRun) : forEachAvx2(runs.size(), inRun);
  }
#endif
  forEach(runs.size(), inRun);
}

/// Whether a block's runs are likely to be so much smaller than it that their boxes pay.
inline bool isWide(const Points& points) {
  return points.size() > 2 * kMaxLanes &&
         points.box.size()[points.box.longestAxis()] > 40 * kVoxelQ;
}

}  // namespace VoxelForgeCore::detail
