// Walks through the entries that match a filter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "VoxelForgeCore/edit_filter.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

/// Each part of the filter in turn skips ahead to the next entry that it accepts, until all agree,
/// so the cost follows the entries found and not the log. It reads indexes and no entry. For one
/// thread. The timeline and the filter must outlive it.
class HistorySearch {
 public:
  /// Searches the entries of `view` that come after the sequence `after` in the given order, or all
  /// of them if it is 0.
  HistorySearch(const Timeline& timeline, core::WorldView view, const core::EditFilter& filter,
                Order order = Order::oldestFirst, std::uint64_t after = 0);

  /// Throws StoreError.
  std::optional<std::uint64_t> next();

 private:
  /// The entries that one index accepts. They are fetched for one stretch of the log at a time.
  struct Matches {
    /// In the order of the walk.
    std::deque<std::uint64_t> found;
    /// Where the stretches that have been searched end, in that order. 0 before the first.
    std::uint64_t searchedTo{};
  };
  /// Searches a stretch at the start of a range, and gives where that stretch ends.
  using Fetch = std::function<std::uint64_t(const core::SequenceRange&, Matches&)>;

  // Each gives a sequence from `position_` on, having skipped only entries that do not match.
  std::uint64_t seekSequences();
  std::uint64_t seekAuthorsInPeriod();
  std::uint64_t seekBox();
  std::uint64_t seek(Matches& matches, const Fetch& fetch);

  std::uint64_t fetchByAuthor(const std::optional<std::string>& author,
                              const core::SequenceRange& range, Matches& matches) const;
  std::uint64_t fetchInBox(const core::SequenceRange& range, Matches& matches);

  std::uint64_t following(std::uint64_t sequence) const;
  /// The end of a range that the walk comes to last.
  std::uint64_t endOf(const core::SequenceRange& range) const;
  /// Whether the walk reaches `first` before `second`. 0 stands for a sequence that it never
  /// reaches.
  bool precedes(std::uint64_t first, std::uint64_t second) const;

  const Timeline& timeline_;
  const core::WorldView view_;
  const core::EditFilter& filter_;
  const Order order_;
  std::uint64_t position_;

  /// One for each of the filter's authors or, if it has only a period, one for anybody.
  std::vector<Matches> byAuthor_;
  Matches inBox_;
  /// How many entries the next search of the box covers.
  std::uint64_t boxStretch_;
};

}  // namespace voxelforge::server
