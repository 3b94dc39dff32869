#include "server/work/serial_task.h"

namespace voxelforge::server {

void SerialTask::wake() {
  if (wakeCount_.fetch_add(1) == 0) {
    schedule();
  }
}

void SerialTask::wakeBy(SteadyClock::time_point time) {
  if (alarm_ <= time && alarm_ > SteadyClock::now()) {
    return;
  }
  alarm_ = time;
  pool_.postAt(time, [weak = weak_from_this()] {
    if (const std::shared_ptr<SerialTask> task = weak.lock()) {
      task->wake();
    }
  });
}

void SerialTask::schedule() {
  const auto job = [task = shared_from_this()] {
    const std::size_t covered = task->wakeCount_.load();
    task->run();
    if (task->wakeCount_.fetch_sub(covered) != covered) {
      task->schedule();
    }
  };
  pool_.post(WorkerPool::Duration::zero(), job, share_);
}

}  // namespace voxelforge::server
