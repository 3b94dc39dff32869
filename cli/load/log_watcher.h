// One simulated service that follows the log.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "cli/load/tally.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::cli {

/// Checks the chain of each entry on a thread of its own, and times the players' edits. For one
/// thread at a time.
class LogWatcher {
 public:
  /// The players' names start with `playerPrefix`.
  LogWatcher(std::string name, const client::ConnectionOptions& connection,
             VoxelForgeCore::LogCursor start, std::string playerPrefix);

  /// Waits until it has been answered and has reached a sequence. False if it has failed, or the
  /// deadline passes.
  bool reach(std::uint64_t sequence, Clock::time_point deadline);
  /// Ends the stream. The watcher counts as diverged unless it has reached `sequence`.
  Tally finish(std::uint64_t sequence);

 private:
  void watch(const std::stop_token& stop);
  absl::Status take(const client::LogBatch& batch);

  const std::string name_;
  const std::string playerPrefix_;
  const std::unique_ptr<client::Connection> connection_;

  std::mutex mutex_;
  std::condition_variable changed_;
  VoxelForgeCore::LogCursor cursor_;
  bool isAnswered_ = false;
  bool hasEnded_ = false;
  Tally tally_;
  std::jthread thread_;
};

}  // namespace voxelforge::cli
