#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "server/schedule/worker_pool.h"

namespace voxelforge::server {

/// Work that runs on a pool when woken, never on two threads at once, so the state that only `run`
/// touches needs no lock. Many wakes may share one run, but every wake is followed by a run in the
/// job class that it asked for. A task that is queued in one class can still run in another.
///
/// Thread-safe. It must be owned by a shared_ptr, and a queued run keeps it alive.
class SerialTask : public std::enable_shared_from_this<SerialTask> {
 public:
  explicit SerialTask(WorkerPool& pool, JobClass jobClass = JobClass::near)
      : pool_(pool), usualClass_(jobClass) {}
  virtual ~SerialTask() = default;

  /// Whose work this is. Only before the first wake.
  void chargeTo(Flow flow) { flow_ = flow; }
  void wake() { wake(usualClass_); }
  void wake(JobClass jobClass);
  void wakeAt(SteadyClock::time_point time);

 protected:
  Flow flow() const { return flow_; }

  // These are only for `run`.

  JobClass runningClass() const { return runningClass_; }
  /// Makes sure that the task is woken by `time`. The next run may come sooner, and must then call
  /// this again if it still needs the wake.
  void wakeBy(SteadyClock::time_point time);
  /// Whether this run is in the `store` class. If not, it queues a run that is. Prefer this to
  /// waiting in another class: a `StoreWait` frees the thread, but the job still counts against its
  /// flow, so a client that reads an old log would hold up its own edits.
  bool mayReadStore();

 private:
  /// Where the task stands in one class.
  enum class Turn : std::uint8_t { none, wanted, queued };

  virtual void run() = 0;
  void takeTurn(JobClass jobClass);
  /// Releases the lock.
  void queueWantedTurns(std::unique_lock<std::mutex> lock);
  Turn& turnIn(JobClass jobClass) { return turns_.at(static_cast<std::size_t>(jobClass)); }

  WorkerPool& pool_;
  const JobClass usualClass_;
  Flow flow_ = kServerFlow;
  JobClass runningClass_{};
  SteadyClock::time_point alarm_;

  std::mutex mutex_;
  bool isRunning_ = false;
  std::array<Turn, kJobClasses.size()> turns_{};
};

}  // namespace voxelforge::server
