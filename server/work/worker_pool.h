// The threads that mesh tiles, answer queries and drive streams.
#pragma once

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

  /// A job with this much patience is bulk work, to JobQueue.
  static constexpr Duration kBulkPatience{25};

  /// Two threads for each core let one caller use every core, and others still start at once.
  explicit WorkerPool(int threadCount);
  ~WorkerPool();

  /// Only a limited share is ever made to rest.
  SharePointer shareOf(const std::string& account, bool isLimited);
  /// Counts time that was spent for a share outside the pool.
  void charge(Share& share, SteadyClock::duration cost);

  void post(Duration patience, Job job, SharePointer share = nullptr);
  /// Runs the job no sooner than `due`, and then with no patience.
  void postAt(SteadyClock::time_point due, Job job);

  /// Waits for the running jobs, and drops all others, now and later. Not for a job to call, nor
  /// for two threads at once.
  void stop();

  /// The most threads that work for one caller.
  int coreCount() const { return queue_.threadsPerShare(); }
  /// The jobs that wait for a thread, or for their share.
  std::size_t backlog() const;

 private:
  void work();
  void sleep(std::unique_lock<std::mutex>& lock);
  /// Unlocks, and wakes a thread if the queue needs one sooner than any would wake.
  void unlockAndNotify(std::unique_lock<std::mutex>& lock);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  JobQueue queue_;
  /// When a sleeping thread will wake by itself. The others sleep until they are notified.
  SteadyClock::time_point alarm_ = SteadyClock::time_point::max();
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace voxelforge::server
