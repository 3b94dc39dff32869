// Saves a server's checkpoints, and rebuilds its pages when they are damaged or lost.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "server/base/monitor.h"
#include "server/history/log_state.h"

namespace voxelforge::server {

/// Works on a thread of its own, so no edit waits for it. Thread-safe.
class Checkpointer {
 public:
  /// The references must outlive it. It does nothing until `start`.
  Checkpointer(LogStore& store, core::ResolvedWorldSnapshot first, std::size_t cacheBytes,
               Monitor& monitor);
  ~Checkpointer();

  /// The pages that the served state reads. A failed read makes the thread check and repair them.
  const std::shared_ptr<SavedHistory>& saved() const { return saved_; }

  /// Starts the thread. The served state has the entries up to `pagedUpTo` only in pages.
  void start(std::uint64_t pagedUpTo);
  /// Queues a checkpoint to be saved. It replaces any that is still waiting, since it covers all of
  /// that one's entries too.
  void offer(PendingCheckpoint pending);
  /// The newest checkpoint that has been seen since the last call, if there is one.
  std::optional<Checkpoint> takeSaved();

 private:
  void run();
  /// Returns once the pages reach `needed`, and `pending` is saved or left to another server.
  absl::Status work(std::uint64_t needed, const std::optional<PendingCheckpoint>& pending);
  absl::Status rebuild(const Checkpoint& from);
  void reportSizes();

  LogStore& store_;
  const core::ResolvedWorldSnapshot first_;
  const std::size_t cacheBytes_;
  Monitor& monitor_;
  const std::shared_ptr<SavedHistory> saved_;
  /// The sequence of the last checkpoint that the thread saw.
  std::uint64_t seenSequence_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// Some view may read the pages up to here.
  std::uint64_t neededSequence_ = 0;
  std::optional<PendingCheckpoint> waiting_;
  std::optional<Checkpoint> newest_;
  bool hasFailedRead_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace voxelforge::server
