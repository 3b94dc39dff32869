// The threads that mesh tiles, answer queries and drive streams.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace voxelforge::server {

/// A job's priority is its patience: how long it lets later, more urgent jobs go first. Jobs run in
/// the order in which their patience ends, so urgent ones overtake and yet none starves.
///
/// Thread-safe.
class WorkerPool {
 public:
  using Job = std::function<void()>;
  using Duration = std::chrono::milliseconds;

  explicit WorkerPool(int threadCount);
  ~WorkerPool();

  void post(Duration patience, Job job);
  /// Runs the job no sooner than `delay` from now, and then with no patience.
  void postAfter(Duration delay, Job job);

  /// Waits for the running jobs, and drops all others, now and later. Not for a job to call, nor
  /// for two threads at once.
  void stop();

  std::size_t threadCount() const { return threads_.size(); }
  /// The jobs that wait for a thread.
  std::size_t backlog() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Queue = std::multimap<Clock::time_point, Job>;

  void enqueue(Queue& queue, Duration fromNow, Job job);
  /// Empty once the pool is stopped.
  Job takeJob();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Queue ready_;
  Queue delayed_;
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace voxelforge::server
