#include "server/schedule/serial_task.h"

#include <utility>

namespace voxelforge::server {

void SerialTask::wake() {
  if (wakeCount_.fetch_add(1) == 0) {
    schedule();
  }
}

void SerialTask::wakeAt(SteadyClock::time_point time) {
  pool_.callAt(time, [weak = weak_from_this()] {
    if (const std::shared_ptr<SerialTask> task = weak.lock()) {
      task->wake();
    }
  });
}

void SerialTask::wakeBy(SteadyClock::time_point time) {
  if (time < alarm_ || alarm_ <= SteadyClock::now()) {
    alarm_ = time;
    wakeAt(time);
  }
}

bool SerialTask::mayReadStore() {
  if (runningClass_ != JobClass::store) {
    nextClass_ = JobClass::store;
    wake();
  }
  return runningClass_ == JobClass::store;
}

void SerialTask::schedule() {
  runningClass_ = std::exchange(nextClass_, usualClass_);
  pool_.post(runningClass_, flow_, [task = shared_from_this()] {
    const std::size_t covered = task->wakeCount_.load();
    task->run();
    if (task->wakeCount_.fetch_sub(covered) != covered) {
      task->schedule();
    }
  });
}

}  // namespace voxelforge::server
