#include "server/work/worker_pool.h"

#include <utility>

namespace voxelforge::server {

WorkerPool::WorkerPool(int threadCount) : queue_(threadCount) {
  for (int index = 0; index < threadCount; ++index) {
    threads_.emplace_back([this] { work(); });
  }
}

WorkerPool::~WorkerPool() { stop(); }

SharePointer WorkerPool::shareOf(const std::string& account, bool isLimited) {
  const std::lock_guard lock(mutex_);
  return queue_.shareOf(account, isLimited, SteadyClock::now());
}

void WorkerPool::charge(Share& share, SteadyClock::duration cost) {
  const std::lock_guard lock(mutex_);
  queue_.charge(share, cost, SteadyClock::now());
}

void WorkerPool::post(Duration patience, Job job, SharePointer share) {
  std::unique_lock lock(mutex_);
  if (!stopped_) {
    queue_.add(SteadyClock::now() + patience,
               {std::move(job), std::move(share), patience >= kBulkPatience});
    unlockAndNotify(lock);
  }
}

void WorkerPool::postAt(SteadyClock::time_point due, Job job) {
  std::unique_lock lock(mutex_);
  if (!stopped_) {
    queue_.addLater(due, {std::move(job)});
    unlockAndNotify(lock);
  }
}

void WorkerPool::stop() {
  JobQueue::Jobs dropped;  // Destroyed outside the lock, since jobs own things.
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    dropped = queue_.takeAll();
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
  return queue_.backlog();
}

void WorkerPool::work() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    const SteadyClock::time_point start = SteadyClock::now();
    std::optional<JobQueue::Job> job = queue_.take(start);
    if (!job) {
      sleep(lock);
      continue;
    }
    unlockAndNotify(lock);
    std::exchange(job->run, nullptr)();
    const SteadyClock::time_point end = SteadyClock::now();
    lock.lock();
    queue_.finish(*job, end - start, end);
  }
}

void WorkerPool::sleep(std::unique_lock<std::mutex>& lock) {
  const SteadyClock::time_point due = queue_.nextTime();
  if (due >= alarm_) {
    changed_.wait(lock);
    return;
  }
  alarm_ = due;
  changed_.wait_until(lock, due);
  if (alarm_ == due) {
    alarm_ = SteadyClock::time_point::max();
  }
}

void WorkerPool::unlockAndNotify(std::unique_lock<std::mutex>& lock) {
  const bool isNeeded = queue_.nextTime() < alarm_;
  lock.unlock();
  if (isNeeded) {
    changed_.notify_one();
  }
}

}  // namespace voxelforge::server
