#include "cli/load/log_watcher.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

namespace voxelforge::cli {

LogWatcher::LogWatcher(std::string name, const client::ConnectionOptions& connection,
                       VoxelForgeCore::LogCursor start, std::string playerPrefix)
    : name_(std::move(name)),
      playerPrefix_(std::move(playerPrefix)),
      connection_(client::connect(connection)),
      cursor_(start),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

bool LogWatcher::reach(std::uint64_t sequence, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  const auto hasReached = [&] { return isAnswered_ && cursor_.sequence >= sequence; };
  changed_.wait_until(lock, deadline, [&] { return hasEnded_ || hasReached(); });
  return hasReached();
}

Tally LogWatcher::finish(std::uint64_t sequence) {
  thread_ = {};
  if (!isAnswered_ || cursor_.sequence < sequence) {
    ++tally_.diverged;
    tally_.noteProblem(
        fmt::format("{} reached sequence {} of {}", name_, cursor_.sequence, sequence));
  }
  return tally_;
}

void LogWatcher::watch(const std::stop_token& stop) {
  const auto reader = connection_->watchEdits(cursor_, stop);
  absl::Status status;
  while (status.ok()) {
    const std::optional<client::LogBatch> batch = reader->read();
    status = batch ? take(*batch) : reader->finish();
    if (!batch) {
      break;
    }
  }
  const std::lock_guard lock(mutex_);
  if (!stop.stop_requested()) {
    tally_.noteProblem(name_ + ": " + std::string(status.message()));
  }
  hasEnded_ = true;
  changed_.notify_all();
}

absl::Status LogWatcher::take(const client::LogBatch& batch) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  for (const VoxelForgeCore::LogEntry& entry : batch.entries) {
    if (std::string error; !VoxelForgeCore::verifyEntry(cursor_, entry, error)) {
      return absl::DataLossError(error);
    }
    cursor_ = {entry.sequence, entry.chain};
    if (Clock::rep ticks = 0; entry.request.author.starts_with(playerPrefix_) &&
                              absl::SimpleAtoi(entry.request.metadata, &ticks)) {
      tally_.logEntry.add(now - Clock::time_point(Clock::duration(ticks)));
    }
  }
  isAnswered_ = true;
  changed_.notify_all();
  return absl::OkStatus();
}

}  // namespace voxelforge::cli
