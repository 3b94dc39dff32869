// The threads that mesh tiles, answer queries and drive streams.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/work/job_queue.h"

namespace voxelforge::server {

/// A job's priority is its patience: how long it lets later, more urgent jobs go first. Jobs run in
/// the order in which their patience ends, so urgent ones overtake and yet none starves. JobQueue
/// keeps each caller to its share.
///
/// Thread-safe.
class WorkerPool {
 public:
  using Job = std::function<void()>;
  using Duration = std::chrono::milliseconds;

  /// Starts three threads for each core. Two take prompt jobs, so that one caller can use every
  /// core and another still starts at once. One takes bulk jobs, and yields to all others.
  explicit WorkerPool(int coreCount);
  ~WorkerPool();

  /// Only a limited share is ever made to rest.
  SharePointer shareOf(const std::string& account, bool isLimited);
  /// Counts time that was spent for a share outside the pool.
  void charge(Share& share, SteadyClock::duration cost);

  void post(Duration patience, Job job, SharePointer share = nullptr, JobKind kind = kPromptJob);
  /// For a prompt job of about a millisecond, which may use the cores that its share leaves to
  /// others. Its patience must not be zero.
  void postBrief(Duration patience, Job job, SharePointer share);
  /// Runs the job no sooner than `due`, and then with no patience.
  void postAt(SteadyClock::time_point due, Job job);

  /// Waits for the running jobs, and drops all others, now and later. Not for a job to call, nor
  /// for two threads at once.
  void stop();

  int coreCount() const { return queue_.coreCount(); }
  /// The jobs that wait for a thread, or for their share.
  std::size_t backlog() const;

 private:
  void add(Duration patience, JobQueue::Job job);
  void work(JobKind kind);
  void sleep(JobKind kind, std::unique_lock<std::mutex>& lock);
  /// Whether a sleeping thread of this kind should wake.
  bool isNeeded(JobKind kind) const;
  void unlockAndNotify(std::unique_lock<std::mutex>& lock);

  mutable std::mutex mutex_;
  std::array<std::condition_variable, kJobKindCount> changed_;
  JobQueue queue_;
  /// When one sleeping prompt thread will wake by itself. The rest sleep until they are notified.
  SteadyClock::time_point alarm_ = SteadyClock::time_point::max();
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace voxelforge::server
