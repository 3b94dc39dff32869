// Walks through the entries that match a filter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "VoxelForgeCore/edit_filter.h"
#include "VoxelForgeCore/world.h"
#include "server/history/history.h"

namespace voxelforge::server {

/// Each part of the filter in turn skips ahead to the next entry that it accepts, until all agree,
/// so the cost follows the entries found and not the log. For one thread; it holds no lock between
/// its steps. The history and the filter must outlive it.
class HistorySearch {
 public:
  /// Searches the entries of `view` that come after the sequence `after` in the given order, or all
  /// of them if it is 0.
  HistorySearch(const History& history, core::WorldView view, const core::EditFilter& filter,
                Order order = Order::oldestFirst, std::uint64_t after = 0);

  std::optional<std::uint64_t> next();

 private:
  // Each gives a sequence from `position_` on, having skipped only entries that do not match.
  std::uint64_t seekSequences();
  std::uint64_t seekPeriod();
  std::uint64_t seekAuthors();
  std::uint64_t seekBox();

  std::uint64_t following(std::uint64_t sequence) const;
  /// Whether the walk comes to `first` before `second`, where it never comes to 0.
  bool precedes(std::uint64_t first, std::uint64_t second) const;

  const History& history_;
  const core::WorldView view_;
  const core::EditFilter& filter_;
  const Order order_;
  std::uint64_t position_;

  /// The entry that each of the filter's authors was last found to have next.
  std::vector<std::uint64_t> nextByAuthor_;
  std::size_t boxMissCount_ = 0;
  /// The transactions whose bounds meet the filter's box.
  std::optional<std::vector<std::uint64_t>> reachingBox_;
};

}  // namespace voxelforge::server
