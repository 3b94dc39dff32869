#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "server/work/worker_pool.h"

namespace voxelforge::server {

/// Work that runs on a pool when woken, never on two threads at once, so the state that only `run`
/// touches needs no lock. Many wakes may share one run, but a run starts after each of them.
///
/// Thread-safe. It must be owned by a shared_ptr, and a queued run keeps it alive.
class SerialTask : public std::enable_shared_from_this<SerialTask> {
 public:
  explicit SerialTask(WorkerPool& pool) : pool_(pool) {}
  virtual ~SerialTask() = default;

  /// Whose work this is. Only before the first wake.
  void chargeTo(SharePointer share) { share_ = std::move(share); }
  void wake();

 protected:
  const SharePointer& share() const { return share_; }
  /// Only from `run`. The next run may come sooner, and must then call this again if need be.
  void wakeBy(SteadyClock::time_point time);

 private:
  virtual void run() = 0;
  void schedule();

  WorkerPool& pool_;
  SharePointer share_;
  SteadyClock::time_point alarm_;
  /// The wakes that no finished run has covered.
  std::atomic<std::size_t> wakeCount_ = 0;
};

}  // namespace voxelforge::server
