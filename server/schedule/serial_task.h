#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "server/schedule/worker_pool.h"

namespace voxelforge::server {

/// Work that runs on a pool when woken, never on two threads at once, so the state that only `run`
/// touches needs no lock. Many wakes may share one run, but a run starts after each of them.
///
/// Thread-safe. It must be owned by a shared_ptr, and a queued run keeps it alive.
class SerialTask : public std::enable_shared_from_this<SerialTask> {
 public:
  explicit SerialTask(WorkerPool& pool, JobClass jobClass = JobClass::near)
      : pool_(pool), usualClass_(jobClass), nextClass_(jobClass) {}
  virtual ~SerialTask() = default;

  /// Whose work this is. Only before the first wake.
  void chargeTo(Flow flow) { flow_ = flow; }
  void wake();
  void wakeAt(SteadyClock::time_point time);

 protected:
  Flow flow() const { return flow_; }

  // These two are only for `run`.

  /// The next run may come sooner, and must then call this again if need be.
  void wakeBy(SteadyClock::time_point time);
  /// Whether this run may wait for the store. If not, one follows that may.
  bool mayReadStore();

 private:
  virtual void run() = 0;
  void schedule();

  WorkerPool& pool_;
  const JobClass usualClass_;
  JobClass nextClass_;
  JobClass runningClass_{};
  Flow flow_ = kServerFlow;
  SteadyClock::time_point alarm_;
  /// The wakes that no finished run has covered.
  std::atomic<std::size_t> wakeCount_ = 0;
};

}  // namespace voxelforge::server
