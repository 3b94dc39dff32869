#include "server/work/rounds.h"

#include <algorithm>

namespace voxelforge::server {

Rounds::Rounds(int turnsPerSecond)
    : turnTime_(SteadyClock::duration(std::chrono::seconds(1)) / turnsPerSecond) {}

void Rounds::add(std::weak_ptr<SerialTask> task) {
  if (ring_.size() >= sweepAtCount_) {
    std::erase_if(ring_, [](const std::weak_ptr<SerialTask>& old) { return old.expired(); });
    owedCount_ = std::min(owedCount_, ring_.size());
    sweepAtCount_ = 2 * ring_.size() + 16;
  }
  ring_.push_back(std::move(task));
}

std::optional<SteadyClock::time_point> Rounds::advance(SteadyClock::time_point now, Tasks& due) {
  spentUntil_ = std::max(spentUntil_, now - kBurst * turnTime_);
  for (; owedCount_ > 0 && spentUntil_ < now; --owedCount_) {
    if (std::shared_ptr<SerialTask> task = ring_.front().lock()) {
      ring_.push_back(task);
      due.push_back(std::move(task));
      spentUntil_ += turnTime_;
    }
    ring_.pop_front();
  }
  if (owedCount_ == 0) {
    return std::nullopt;
  }
  // Turns come in batches, since a timer costs as much as a turn.
  return spentUntil_ + std::min<int>(static_cast<int>(owedCount_), kBurst / 4) * turnTime_;
}

void Rounds::appendAll(Tasks& tasks) const {
  for (const std::weak_ptr<SerialTask>& weak : ring_) {
    if (std::shared_ptr<SerialTask> task = weak.lock()) {
      tasks.push_back(std::move(task));
    }
  }
}

}  // namespace voxelforge::server
