// The threads that mesh tiles, measure edits, answer queries, read the store and drive streams.
#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/schedule/fair_queue.h"

namespace voxelforge::server {

/// Each class has threads and a fair queue of its own, so none waits behind another.
enum class JobClass : std::uint8_t {
  /// What a player has just done or asked, and those nearby must see at once.
  near,
  /// Planning views, and meshing the level-0 tiles that come into them.
  view,
  /// What takes long and can wait. It gets the time that the two above leave.
  bulk,
  /// What may wait for the store, however long that takes.
  store,
};
inline constexpr std::array kJobClasses{JobClass::near, JobClass::view, JobClass::bulk,
                                        JobClass::store};

/// Jobs cannot be interrupted, so each class has two threads for each core and gives a flow only
/// half of them: one caller can use every core, and another still starts at once. A worker whose
/// job has waited long for the store is replaced, so a slow store delays only those who need it.
/// Thread-safe.
class WorkerPool {
 public:
  using Job = std::function<void()>;

  explicit WorkerPool(int coreCount);
  ~WorkerPool();

  void post(JobClass jobClass, Flow flow, Job job);
  /// Calls `alarm` on the timer's thread, no sooner than `due`. It must not block.
  void callAt(SteadyClock::time_point due, Job alarm);

  /// Waits for the running jobs, and drops all others, now and later. Not for a job to call, nor
  /// for two threads at once.
  void stop();

  int coreCount() const { return coreCount_; }
  /// The jobs that are queued or running.
  std::size_t backlog() const;

 private:
  struct WorkerGroup {
    FairQueue<Job> queue;
    /// It holds only the flows that have a running job.
    std::unordered_map<Flow, int> runningCounts;
    std::condition_variable hasWork;
  };

  struct Worker {
    WorkerPool& pool;
    const JobClass jobClass;
    std::thread thread;
    /// How long its current job has waited for the store, and when the current wait began.
    SteadyClock::duration waited{};
    std::optional<SteadyClock::time_point> waitingSince;
    /// A replaced worker exits when its current job ends.
    bool isReplaced = false;
    bool hasExited = false;
  };

  friend class StoreWait;
  /// Null on any other thread.
  static Worker*& currentWorker();

  void work(Worker& worker);
  void replaceWaitingWorkers();
  // These two need the lock.
  void addWorker(JobClass jobClass);
  void watchWaits();
  void runTimer();
  bool mayStart(const WorkerGroup& group, Flow flow) const;

  const int coreCount_;

  mutable std::mutex mutex_;
  /// By class.
  std::array<WorkerGroup, kJobClasses.size()> groups_;
  std::multimap<SteadyClock::time_point, Job> alarms_;
  std::condition_variable alarmsChanged_;
  std::size_t backlog_ = 0;
  bool stopped_ = false;
  std::list<Worker> workers_;
  bool isWatchingWaits_ = false;

  std::thread timer_;
};

/// While it lives, the calling thread counts as waiting for the store. They do not nest.
class StoreWait {
 public:
  StoreWait();
  StoreWait(const StoreWait&) = delete;
  StoreWait& operator=(const StoreWait&) = delete;
  ~StoreWait();

 private:
  WorkerPool::Worker* worker_ = WorkerPool::currentWorker();
};

}  // namespace voxelforge::server
