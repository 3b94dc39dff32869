// Takes an author's name out of the log.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <mutex>
#include <string>

#include "server/authority/sequencer.h"

namespace voxelforge::server {

/// Erases one stretch of the log at a time, and lets a batch of edits commit between stretches.
/// Thread-safe.
class Eraser {
 public:
  /// The references must outlive it.
  Eraser(LogStore& store, const Timeline& timeline, Sequencer& sequencer)
      : store_(store), timeline_(timeline), sequencer_(sequencer) {}

  /// Gives how many entries held the name, once it has left the store and this server's memory.
  /// It waits for the store. After a failure some may still hold it, and it is safe to try again.
  absl::StatusOr<std::uint64_t> forget(const std::string& author);

 private:
  LogStore& store_;
  const Timeline& timeline_;
  Sequencer& sequencer_;

  std::mutex mutex_;
  /// The store's count of erasures when `forget` last ran to its end, and so left no old bytes.
  std::uint64_t finishedErasures_ = 0;
};

}  // namespace voxelforge::server
