// Questions about the log as a whole. They are thread-safe, wait for the store, and may throw
// StoreError.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_filter.h"
#include "server/history/entry_match.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

struct HistoryQuery {
  core::EditFilter filter;
  ReadOptions read;
  /// Continues an earlier answer: only the entries after this one, in the order of the answer.
  std::uint64_t after{};
  /// For `listHistory`, if not 0: only the active rollbacks that name this entry.
  std::uint64_t rollbacksOf{};
};

struct HistoryPage {
  LogPage page;
  /// The sequences of those of its entries that are rolled back at `endSequence`.
  std::vector<std::uint64_t> rolledBack;
  /// The `after` of the next page, if there is one.
  std::optional<std::uint64_t> next;
  std::uint64_t endSequence{};
};

/// Up to `pageSize` entries that match. 0, or more than a page holds, means a full page.
absl::StatusOr<HistoryPage> listHistory(const Timeline& timeline, const HistoryQuery& query,
                                        Order order = Order::oldestFirst, std::size_t pageSize = 0);

struct RollbackPreview {
  core::SequenceSet entries;
  core::Yields yields;
  /// The state in which they were found.
  std::uint64_t sequence{};
  /// More entries match than one rollback can name.
  bool more{};
  /// How many transactions it would take out, and how many it would bring back.
  std::uint64_t revertedCount{};
  std::uint64_t restoredCount{};
  core::Yields collapseYields;
};

/// The entries that a rollback must name to take out all that matches: the active transactions. An
/// earlier rollback is chosen only if the filter lists sequences. Inactive entries are then chosen
/// too, or rolling back a whole stretch of the log would bring some of it back.
absl::StatusOr<RollbackPreview> previewRollback(const Timeline& timeline,
                                                const HistoryQuery& query);

}  // namespace voxelforge::server
