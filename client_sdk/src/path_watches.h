// The paths that a client has been asked to watch.
#pragma once

#include <absl/status/statusor.h>

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "event_queue.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::client {

/// Keeps each watch across any number of connections, and turns the updates of its streams into
/// `PathChanged`. Thread-safe.
class PathWatches {
 public:
  /// By the watch's number.
  using Queries = std::map<std::uint64_t, VoxelForgeCore::PathQuery>;

  /// `events` must outlive this.
  explicit PathWatches(EventQueue& events) : events_(events) {}

  /// Gives the watch's number.
  absl::StatusOr<std::uint64_t> add(VoxelForgeCore::PathQuery query);
  void cancel(std::uint64_t number);

  /// Waits until the watches differ from `known`. Empty if stopped first.
  std::optional<Queries> changeFrom(const Queries& known, const std::stop_token& stop);
  bool hasHadPath(std::uint64_t number);

  /// `update` and `end` do nothing for a watch that is over. A new stream does not know what an
  /// earlier stream sent, so `update` compares its first path with the last one reported.
  void update(std::uint64_t number, PathUpdate update, bool isFirstOfStream);
  void end(std::uint64_t number, const absl::Status& reason);
  /// Ends every watch, and refuses whatever is added later.
  void close(const absl::Status& reason);

 private:
  EventQueue& events_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Queries queries_;
  /// The last path that each watch reported.
  std::map<std::uint64_t, VoxelForgeCore::Path> paths_;
  std::uint64_t lastNumber_{};
  absl::Status closed_;
};

}  // namespace voxelforge::client
