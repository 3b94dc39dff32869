// Shares work on columns between bounds, blocks, and tiles that stand above each other.
#pragma once

#include <functional>
#include <optional>

#include "field/block.h"

namespace VoxelForgeCore::detail {

/// A costly function of x and y, which is computed once for each column that a job asks about. The
/// columns of the job's footprint are computed together, and shared through its Memo. It borrows
/// the workspace, and lasts for one call of an op.
class CachedColumns {
 public:
  /// Gives `arrayCount` arrays, end to end, with a value for each column. It must ignore z.
  using Compute = std::function<std::span<float>(const Points& columns)>;

  /// `owner` is the cache's key, so it must always come with the same `compute`.
  CachedColumns(const void* owner, Workspace& workspace, Compute compute,
                std::size_t arrayCount = 1)
      : owner_(owner),
        workspace_(workspace),
        compute_(std::move(compute)),
        arrayCount_(arrayCount) {}

  /// What the function gives, in the arena. If there are `needs`, one for each column, a column
  /// whose need is 0 may get 0 or another column's value instead.
  std::span<float> at(const Points& columns, std::span<const float> needs = {}) const;

  /// The exact range over the columns of `box` that `bounds` must hold for, if they are a lattice
  /// no larger than a tile's.
  std::optional<Range> rangeOver(const BoxQ& box, const Bounds& bounds) const;

 private:
  struct Known;

  /// The values over the whole footprint.
  const float* sheet(Known& known) const;
  std::vector<float> computeSheet() const;
  /// Empty unless the grid's columns are a rectangle of the footprint's.
  std::span<float> cutFromSheet(const Axes& grid, Known& known) const;
  std::span<float> lookUpEach(const Points& columns, std::span<const float> needs,
                              Known& known) const;
  /// Sets the `values` of the columns at `indices`, which lie off the footprint.
  void lookUpLoose(const Points& columns, std::span<const std::uint32_t> indices,
                   std::span<float> values, Known& known) const;

  const void* owner_;
  Workspace& workspace_;
  Compute compute_;
  std::size_t arrayCount_;
};

}  // namespace VoxelForgeCore::detail
