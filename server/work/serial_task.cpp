#include "server/work/serial_task.h"

namespace voxelforge::server {

void SerialTask::wake() {
  if (wakeCount_.fetch_add(1) == 0) {
    schedule();
  }
}

void SerialTask::wakeAfter(WorkerPool::Duration delay) {
  pool_.postAfter(delay, [weak = weak_from_this()] {
    if (const std::shared_ptr<SerialTask> task = weak.lock()) {
      task->wake();
    }
  });
}

void SerialTask::schedule() {
  pool_.post(WorkerPool::Duration::zero(), [task = shared_from_this()] {
    const std::size_t covered = task->wakeCount_.load();
    task->run();
    if (task->wakeCount_.fetch_sub(covered) != covered) {
      task->schedule();
    }
  });
}

}  // namespace voxelforge::server
