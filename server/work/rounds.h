// Wakes many tasks at a bounded rate.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "server/work/serial_task.h"

namespace voxelforge::server {

/// Gives tasks their turns in a ring. A few all get theirs at once. Many get them spread over time,
/// and each then takes up several changes in one run, so the cost stays bounded however often
/// something changes. For one thread at a time.
class Rounds {
 public:
  using Tasks = std::vector<std::shared_ptr<SerialTask>>;

  /// So many turns may come at once after a pause.
  static constexpr int kBurst = 48;

  explicit Rounds(int turnsPerSecond);

  /// For as long as the task lives.
  void add(std::weak_ptr<SerialTask> task);
  /// Owes each task one turn, from now on.
  void begin() { owedCount_ = ring_.size(); }
  /// Appends the tasks whose turn has come. Gives the time to call again, if turns are still owed.
  std::optional<SteadyClock::time_point> advance(SteadyClock::time_point now, Tasks& due);
  void appendAll(Tasks& tasks) const;

 private:
  const SteadyClock::duration turnTime_;
  /// The next turn is the first's.
  std::deque<std::weak_ptr<SerialTask>> ring_;
  std::size_t owedCount_ = 0;
  std::size_t sweepAtCount_ = 0;
  /// When the turns so far would have ended, had they come evenly.
  SteadyClock::time_point spentUntil_;
};

}  // namespace voxelforge::server
