#include "server/work/worker_pool.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "server/thread_stopwatch.h"

namespace voxelforge::server {
namespace {

/// Leaves a bulk thread about a tenth of a core that another thread wants all of.
constexpr int kBulkNiceness = 10;

/// On Linux each thread has a niceness of its own.
void yieldToOtherThreads() {
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kBulkNiceness);
}

}  // namespace

WorkerPool::WorkerPool(int coreCount) : queue_(coreCount) {
  for (int core = 0; core < coreCount; ++core) {
    for (const JobKind kind : {kPromptJob, kPromptJob, kBulkJob}) {
      threads_.emplace_back([this, kind] { work(kind); });
    }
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

void WorkerPool::post(Duration patience, Job job, SharePointer share, JobKind kind) {
  add(patience, {.run = std::move(job), .share = std::move(share), .kind = kind});
}

void WorkerPool::postBrief(Duration patience, Job job, SharePointer share) {
  add(patience, {.run = std::move(job), .share = std::move(share), .isBrief = true});
}

void WorkerPool::postAt(SteadyClock::time_point due, Job job) {
  std::unique_lock lock(mutex_);
  if (!stopped_) {
    queue_.addLater(due, std::move(job));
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
  for (std::condition_variable& changed : changed_) {
    changed.notify_all();
  }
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

void WorkerPool::add(Duration patience, JobQueue::Job job) {
  job.isPatient = patience > Duration::zero();
  std::unique_lock lock(mutex_);
  if (!stopped_) {
    queue_.add(SteadyClock::now() + patience, std::move(job));
    unlockAndNotify(lock);
  }
}

void WorkerPool::work(JobKind kind) {
  if (kind == kBulkJob) {
    yieldToOtherThreads();
  }
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    std::optional<JobQueue::Job> job = queue_.take(kind, SteadyClock::now());
    if (!job) {
      sleep(kind, lock);
      continue;
    }
    unlockAndNotify(lock);
    const ThreadStopwatch stopwatch;
    std::exchange(job->run, nullptr)();
    const std::chrono::duration<double> cost(stopwatch.seconds());
    lock.lock();
    queue_.finish(*job, std::chrono::ceil<SteadyClock::duration>(cost), SteadyClock::now());
  }
}

void WorkerPool::sleep(JobKind kind, std::unique_lock<std::mutex>& lock) {
  // This thread's last turn may have left work for the other kind.
  const JobKind other = kind == kBulkJob ? kPromptJob : kBulkJob;
  if (isNeeded(other)) {
    changed_[other].notify_one();
  }
  const SteadyClock::time_point due = queue_.nextTime();
  if (kind == kBulkJob || due >= alarm_) {
    changed_[kind].wait(lock);
    return;
  }
  alarm_ = due;
  changed_[kind].wait_until(lock, due);
  if (alarm_ == due) {
    alarm_ = SteadyClock::time_point::max();
  }
}

bool WorkerPool::isNeeded(JobKind kind) const {
  return queue_.hasReady(kind) || (kind == kPromptJob && queue_.nextTime() < alarm_);
}

void WorkerPool::unlockAndNotify(std::unique_lock<std::mutex>& lock) {
  const std::array needed{isNeeded(kPromptJob), isNeeded(kBulkJob)};
  lock.unlock();
  for (const JobKind kind : {kPromptJob, kBulkJob}) {
    if (needed[kind]) {
      changed_[kind].notify_one();
    }
  }
}

}  // namespace voxelforge::server
