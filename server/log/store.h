// Where a world's log is kept.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// Entries never change, so their readers share them.
using SharedEntry = std::shared_ptr<const core::LogEntry>;

inline constexpr std::size_t kMaxPageEntries = 1000;
inline constexpr std::size_t kMaxPageBytes = 1 << 20;

/// At least the entry's size in memory or in a message.
std::size_t entryBytes(const core::LogEntry& entry);

/// Consecutive entries, few enough to be sent as one message.
class LogPage {
 public:
  /// Returns whether there is room for more.
  bool add(SharedEntry entry);
  const std::vector<SharedEntry>& entries() const { return entries_; }

 private:
  std::vector<SharedEntry> entries_;
  std::size_t bytes_ = 0;
};

inline core::LogCursor cursorAfter(const core::LogEntry& entry) {
  return {entry.sequence, entry.chain};
}

/// The sole right to append to a log, among all who share its store. Destroying a batch gives up
/// that right, and discards what it has not committed. For the thread that began it.
class LogBatch {
 public:
  virtual ~LogBatch() = default;

  /// The end of the log when the batch began. Another server may have moved it.
  virtual core::LogCursor head() const = 0;

  /// The entry that a request became, in the log or in this batch, or null. The id is not empty.
  virtual absl::StatusOr<SharedEntry> find(const std::string& author,
                                           const std::string& requestId) = 0;

  /// The entry follows the last one, and `find` does not know its request. After a failure the
  /// batch can only be discarded.
  virtual absl::Status append(const SharedEntry& entry) = 0;

  /// Writes something that is no part of the log, so that `commit` fails if an entry could not be
  /// stored.
  virtual absl::Status probe() = 0;

  /// Makes the appended entries durable, all or none. After a failure either may have happened;
  /// the head of the next batch tells which.
  virtual absl::Status commit() = 0;
};

/// Thread-safe. A failure is DATA_LOSS if stored data is damaged, and otherwise UNAVAILABLE.
class LogStore {
 public:
  virtual ~LogStore() = default;

  virtual core::WorldIdentity identity() const = 0;

  /// The sequence of the last committed entry.
  virtual absl::StatusOr<std::uint64_t> lastSequence() = 0;

  /// The first page of the entries in (after, last], which are all committed. An entry that is
  /// missing or fails its hashes is an error that names its sequence. Never waits for a batch.
  virtual absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) = 0;

  /// Waits until no other batch is open. The batch must not outlive the store.
  virtual absl::StatusOr<std::unique_ptr<LogBatch>> beginBatch() = 0;
};

/// The error for an entry that the store cannot give back.
absl::Status damagedEntry(std::uint64_t sequence, const std::string& cause);

/// The time for a new entry, since the Unix epoch.
std::int64_t nowMicroseconds();

/// An id for a new world.
std::uint64_t randomWorldId();

}  // namespace voxelforge::server
