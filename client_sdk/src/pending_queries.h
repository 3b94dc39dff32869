// The queries that a client has been given and not yet answered.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <stop_token>
#include <variant>
#include <vector>

#include "event_queue.h"

namespace voxelforge::client {

/// Keeps each query across any number of connections, and ends it with one `QueryFinished`.
/// Thread-safe.
class PendingQueries {
 public:
  using Clock = std::chrono::steady_clock;
  /// A `VoxelBox` asks for a copy of the terrain in that box.
  using Question = std::variant<RayQuery, VoxelForgeCore::SpawnQuery, PointQuery, PreviewQuery,
                                VoxelForgeCore::VoxelBox, VoxelForgeCore::PathQuery>;

  struct Query {
    std::uint64_t number{};
    Question question;
    Clock::time_point deadline;
  };

  /// `events` must outlive this.
  PendingQueries(EventQueue& events, Clock::duration timeout)
      : events_(events), timeout_(timeout) {}

  /// Gives the query's number. It counts toward kMaxPendingQueries until it is released.
  absl::StatusOr<std::uint64_t> add(Question question);
  /// The game has been told of this many more results.
  void release(std::size_t count);

  /// Waits for a query, and gives the oldest ones, which stay pending. Empty if stopped first.
  std::vector<Query> oldest(std::size_t limit, const std::stop_token& stop);
  /// Does nothing for a query that has already ended.
  void finish(QueryFinished result);

  /// Ends the queries that are past their deadline, and gives the soonest time that another can be.
  Clock::time_point expire();
  /// Ends what is pending, and refuses whatever is added later.
  void close(const absl::Status& reason);

 private:
  /// Needs the lock.
  void failUpTo(Clock::time_point deadline, const absl::Status& reason);

  EventQueue& events_;
  const Clock::duration timeout_;

  std::mutex mutex_;
  std::condition_variable_any hasPending_;
  /// By number. Deadlines never fall.
  std::map<std::uint64_t, Query> pending_;
  std::uint64_t lastNumber_{};
  std::size_t unreleased_{};
  absl::Status closed_;
};

}  // namespace voxelforge::client
