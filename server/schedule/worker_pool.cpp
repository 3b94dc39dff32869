#include "server/schedule/worker_pool.h"

#include <algorithm>
#include <utility>

#include "server/base/platform.h"
#include "server/base/thread_stopwatch.h"

namespace voxelforge::server {
namespace {

/// Once a job has waited this long for the store in all, a new thread replaces its worker.
constexpr std::chrono::milliseconds kLongWait{50};
/// Past this many, no more workers are replaced, and jobs that need no store wait too.
constexpr std::size_t kMaxReplacedWorkers = 512;

}  // namespace

WorkerPool::WorkerPool(int coreCount) : coreCount_(coreCount) {
  const std::lock_guard lock(mutex_);
  for (const JobClass jobClass : kJobClasses) {
    for (int count = 0; count < 2 * coreCount; ++count) {
      addWorker(jobClass);
    }
  }
  timer_ = std::thread([this] { runTimer(); });
}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::post(JobClass jobClass, Flow flow, Job job) {
  WorkerGroup& group = groups_.at(static_cast<std::size_t>(jobClass));
  std::unique_lock lock(mutex_);
  if (stopped_) {
    return;
  }
  group.queue.push(flow, std::move(job));
  ++backlog_;
  if (mayStart(group, flow)) {
    lock.unlock();
    group.hasWork.notify_one();
  }
}

void WorkerPool::callAt(SteadyClock::time_point due, Job alarm) {
  const std::lock_guard lock(mutex_);
  if (stopped_) {
    return;
  }
  const auto added = alarms_.emplace(due, std::move(alarm));
  if (added == alarms_.begin()) {
    alarmsChanged_.notify_one();
  }
}

void WorkerPool::stop() {
  // Jobs own things whose destructors may post, so they are destroyed outside the lock.
  std::vector<FairQueue<Job>> droppedJobs;
  decltype(alarms_) droppedAlarms;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    for (WorkerGroup& group : groups_) {
      droppedJobs.push_back(std::exchange(group.queue, {}));
      group.hasWork.notify_all();
    }
    droppedAlarms.swap(alarms_);
    alarmsChanged_.notify_one();
  }
  // Only the timer adds or removes workers.
  if (timer_.joinable()) {
    timer_.join();
    for (Worker& worker : workers_) {
      worker.thread.join();
    }
  }
}

std::size_t WorkerPool::backlog() const {
  const std::lock_guard lock(mutex_);
  return backlog_;
}

WorkerPool::Worker*& WorkerPool::currentWorker() {
  thread_local Worker* worker = nullptr;
  return worker;
}

void WorkerPool::addWorker(JobClass jobClass) {
  Worker& worker = workers_.emplace_back(Worker{*this, jobClass});
  worker.thread = std::thread([this, &worker] { work(worker); });
}

void WorkerPool::work(Worker& worker) {
  lowerThreadPriority(static_cast<int>(std::min(worker.jobClass, JobClass::bulk)));
  currentWorker() = &worker;
  WorkerGroup& group = groups_.at(static_cast<std::size_t>(worker.jobClass));
  std::unique_lock lock(mutex_);
  while (!stopped_ && !worker.isReplaced) {
    auto turn = group.queue.take([&](Flow flow, const Job&) { return mayStart(group, flow); });
    if (!turn) {
      group.hasWork.wait(lock);
      continue;
    }
    ++group.runningCounts[turn->flow];
    worker.waited = {};
    lock.unlock();
    const ThreadStopwatch stopwatch;
    std::exchange(turn->item, nullptr)();
    const SteadyClock::duration cost = stopwatch.elapsed();
    lock.lock();
    group.queue.charge(turn->flow, cost);
    --backlog_;
    if (--group.runningCounts[turn->flow] == 0) {
      group.runningCounts.erase(turn->flow);
    }
  }
  worker.hasExited = true;
  group.hasWork.notify_one();  // A queued job of the same flow may now start.
}

void WorkerPool::watchWaits() {
  if (!std::exchange(isWatchingWaits_, true)) {
    alarms_.emplace(SteadyClock::now() + kLongWait / 2, [this] { replaceWaitingWorkers(); });
    alarmsChanged_.notify_one();
  }
}

void WorkerPool::replaceWaitingWorkers() {
  const std::lock_guard lock(mutex_);
  isWatchingWaits_ = false;
  std::erase_if(workers_, [](Worker& worker) {
    if (worker.hasExited) {
      worker.thread.join();
    }
    return worker.hasExited;
  });
  const std::size_t mostWorkers = 2 * kJobClasses.size() * coreCount_ + kMaxReplacedWorkers;
  for (Worker& worker : workers_) {
    if (!worker.waitingSince || worker.isReplaced || stopped_) {
      continue;
    }
    worker.isReplaced = workers_.size() < mostWorkers &&
                        worker.waited + (SteadyClock::now() - *worker.waitingSince) >= kLongWait;
    worker.isReplaced ? addWorker(worker.jobClass) : watchWaits();
  }
}

void WorkerPool::runTimer() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (alarms_.empty()) {
      alarmsChanged_.wait(lock);
    } else if (const auto due = alarms_.begin()->first; due > SteadyClock::now()) {
      alarmsChanged_.wait_until(lock, due);
    } else {
      Job alarm = std::move(alarms_.extract(alarms_.begin()).mapped());
      lock.unlock();
      std::exchange(alarm, nullptr)();
      lock.lock();
    }
  }
}

bool WorkerPool::mayStart(const WorkerGroup& group, Flow flow) const {
  const auto found = group.runningCounts.find(flow);
  return found == group.runningCounts.end() || found->second < coreCount_;
}

StoreWait::StoreWait() {
  if (worker_ != nullptr) {
    const std::lock_guard lock(worker_->pool.mutex_);
    worker_->waitingSince = SteadyClock::now();
    worker_->pool.watchWaits();
  }
}

StoreWait::~StoreWait() {
  if (worker_ != nullptr) {
    const std::lock_guard lock(worker_->pool.mutex_);
    worker_->waited += SteadyClock::now() - *std::exchange(worker_->waitingSince, std::nullopt);
  }
}

}  // namespace voxelforge::server
