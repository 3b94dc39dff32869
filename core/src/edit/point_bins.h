// Finds the points of a block that lie in a box.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "math/points.h"

namespace VoxelForgeCore::detail {

/// Points in rows of bins, x fastest, so that those in a box make a few runs. Each point of a grid
/// is a bin. It borrows the points, and arrays from the arena.
class PointBins {
 public:
  /// Leaves the points in their order: scattered ones are then all in one bin.
  explicit PointBins(const Points& points);
  /// Sorts scattered points into bins, which pays if many boxes will be asked for.
  PointBins(const Points& points, Arena& arena);

  /// In the order of the bins.
  const Points& points() const { return points_; }
  /// The original index of each of `points()`. Empty if none has moved.
  std::span<const std::uint32_t> origins() const { return origins_; }

  /// False only if no point lies in the box.
  bool meets(const BoxQ& box) const { return points_.box.meets(box) && hasPointIn(box); }

  /// Calls `visit(first, end)` with rising runs of points, which hold all those in the box, for as
  /// long as it returns true. Returns whether it always did.
  template <typename Visit>
  bool forEachRun(const BoxQ& box, Visit visit) const {
    const auto [first, end] = binsOf(box);
    for (int z = first.z; z < end.z && first.x < end.x; ++z) {
      for (int y = first.y; y < end.y; ++y) {
        const int row = counts_.x * (y + counts_.y * z);
        if (!visit(startOf(row + first.x), startOf(row + end.x))) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  bool hasPointIn(const BoxQ& box) const;
  /// The first bin that the box meets along each axis, and the bin after the last.
  std::array<Vec3i, 2> binsOf(const BoxQ& box) const;
  std::size_t startOf(int bin) const {
    return starts_.empty() ? bin * (points_.grid ? 1 : points_.size()) : starts_[bin];
  }

  Points points_;
  Vec3i counts_{1, 1, 1};
  // For scattered points.
  int sideBits_ = 31;
  std::span<std::uint32_t> starts_;
  std::span<std::uint32_t> origins_;
};

}  // namespace VoxelForgeCore::detail
