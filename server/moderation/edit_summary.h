// Who made some edits, when and where. An edit is an entry that has brushes.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "server/moderation/history_queries.h"

namespace voxelforge::server {

inline constexpr std::size_t kMaxSummaryEntries = 50'000;
inline constexpr std::size_t kMaxSummaryAuthors = 100;
inline constexpr std::size_t kMaxSummaryClusters = 1024;
inline constexpr std::size_t kMaxSummaryBrushes = 64;

struct SummaryQuery {
  core::EditFilter filter;
  ReadOptions read;
  /// How many of the newest matching entries to read. 0 means 10,000.
  std::size_t limit{};
  bool includesRolledBack{};
  /// Unless empty, it replaces the filter's sequences with the edits that a rollback of these
  /// entries would take out or bring back.
  core::SequenceSet rollback;
};

struct AuthorActivity {
  std::string author;
  std::uint64_t editCount{};
  std::int64_t dug{};
  std::int64_t added{};
  std::int64_t lastMicroseconds = INT64_MIN;
};

struct EditCluster {
  core::VoxelBox box;
  std::uint64_t brushCount{};
};

struct EditSummary {
  std::uint64_t sequence{};
  std::uint64_t editCount{};
  /// Older entries match too.
  bool more{};
  std::uint64_t authorCount{};
  /// The busiest first.
  std::vector<AuthorActivity> authors;
  Period period;
  /// Together the clusters hold every brush. The one with the most brushes comes first.
  std::vector<EditCluster> clusters;
  /// Every brush, without its stamp. Empty if there are too many.
  std::vector<core::EditBrush> brushes;
};

/// Reads a bounded number of pages from the store, however long the log is. Thread-safe.
absl::StatusOr<EditSummary> summarizeEdits(const Timeline& timeline, SummaryQuery query);

}  // namespace voxelforge::server
