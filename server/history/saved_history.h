// A world's pages and checkpoint, checked as they are read.
#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <functional>
#include <string>

#include "server/history/checkpoint.h"
#include "server/log/page_store.h"
#include "server/log/store.h"

namespace voxelforge::server {

inline constexpr const char* kCheckpointKey = "checkpoint";

/// Each page is stored with a hash of its key, its bytes, the world's id and the version of the
/// layout. One that fails it, or is missing, is never used: it marks all of them as damaged.
/// Thread-safe.
class SavedHistory final : public core::HistorySource {
 public:
  /// `pages` must outlive it. `onFailure` is told of each read that fails, and must not block.
  SavedHistory(PageStore& pages, ReadEach readEach, std::uint64_t worldId,
               std::function<void()> onFailure = nullptr);

  // These two throw StoreError.
  std::vector<std::string> readPages(std::span<const std::string> keys,
                                     std::uint64_t sequence) override;
  void readEntries(const core::SequenceSet& entries,
                   const std::function<void(const core::LogEntry&)>& visit) override;

  const ReadEach& readEach() const { return readEach_; }
  PageStore& pages() const { return pages_; }

  absl::StatusOr<Checkpoint> checkpoint();
  /// Saves a checkpoint and returns it. If the store already has one that is at least as new, as
  /// another server may have saved, it returns that one instead.
  absl::StatusOr<Checkpoint> save(const PendingCheckpoint& pending);

  /// Whether damage has been found since the last `clear`.
  bool isDamaged() const { return isDamaged_; }
  /// Marks the pages as damaged, and returns the error for the caller to report.
  absl::Status noteDamage(const std::string& cause);
  absl::Status clear();

 private:
  /// Takes the hashes off the pages, and leaves out those that fail them.
  absl::StatusOr<StoredPages> readChecked(std::span<const std::string> keys);
  std::string hashOf(const std::string& key, std::string_view bytes) const;

  PageStore& pages_;
  const ReadEach readEach_;
  const std::uint64_t worldId_;
  const std::function<void()> onFailure_;
  std::atomic<bool> isDamaged_ = false;
};

}  // namespace voxelforge::server
