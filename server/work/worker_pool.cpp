#include "server/work/worker_pool.h"

namespace voxelforge::server {

WorkerPool::WorkerPool(int threadCount) {
  for (int index = 0; index < threadCount; ++index) {
    threads_.emplace_back([this] {
      while (const Job job = takeJob()) {
        job();
      }
    });
  }
}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::post(Duration patience, Job job) { enqueue(ready_, patience, std::move(job)); }

void WorkerPool::postAfter(Duration delay, Job job) { enqueue(delayed_, delay, std::move(job)); }

void WorkerPool::stop() {
  Queue dropped;  // Destroyed outside the lock, since jobs own things.
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    dropped.merge(ready_);
    dropped.merge(delayed_);
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) {
    if (thread.joinable()) {
      thread.join();
    }
  }
}

std::size_t WorkerPool::backlog() const {
  const std::lock_guard lock(mutex_);
  return ready_.size();
}

void WorkerPool::enqueue(Queue& queue, Duration fromNow, Job job) {
  {
    const std::lock_guard lock(mutex_);
    if (stopped_) {
      return;
    }
    queue.emplace(Clock::now() + fromNow, std::move(job));
  }
  changed_.notify_one();
}

WorkerPool::Job WorkerPool::takeJob() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    while (!delayed_.empty() && delayed_.begin()->first <= Clock::now()) {
      ready_.insert(delayed_.extract(delayed_.begin()));
    }
    if (!ready_.empty()) {
      return std::move(ready_.extract(ready_.begin()).mapped());
    }
    if (delayed_.empty()) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, Clock::time_point(delayed_.begin()->first));
    }
  }
  return {};
}

}  // namespace voxelforge::server
