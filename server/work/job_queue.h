// Decides which job a worker takes next.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace voxelforge::server {

using SteadyClock = std::chrono::steady_clock;

/// One caller's claim on the workers. Null stands for the server's own work, which is never held.
struct Share;
using SharePointer = std::shared_ptr<Share>;

/// Jobs start in the order of their deadlines, with these exceptions:
///
/// - Bulk jobs never have more than half of the threads, so their backlog delays no other kind.
/// - Nor has a share, so another caller always finds a thread free. Only to pass its own bulk jobs
///   may it take one more.
/// - While others want the workers too, a limited share gets `kBurst` of their time at once, and
///   then an eighth of it. Past that it rests, which also slows a flood of cheap calls at its
///   source.
///
/// For one thread at a time.
class JobQueue {
 public:
  using Time = SteadyClock::time_point;
  using Duration = SteadyClock::duration;

  static constexpr std::chrono::milliseconds kBurst{150};

  struct Job {
    std::function<void()> run;
    SharePointer share;
    bool isBulk{};
  };
  using Jobs = std::multimap<Time, Job>;

  explicit JobQueue(int threadCount);

  /// The same for an account for as long as it is held or has time to pay off.
  SharePointer shareOf(const std::string& account, bool isLimited, Time now);

  void add(Time deadline, Job job);
  /// The job waits until `due`, which is then its deadline.
  void addLater(Time due, Job job);

  /// The next job that may start. `finish` must follow.
  std::optional<Job> take(Time now);
  void finish(const Job& job, Duration cost, Time now);
  /// Counts time that was spent for a share outside its jobs.
  void charge(Share& share, Duration cost, Time now) const;

  /// When `take` is worth calling again: in the past if a job is ready, and `Time::max()` if
  /// nothing waits for the clock.
  Time nextTime() const;
  /// Leaves the queue empty.
  Jobs takeAll();

  int threadsPerShare() const { return threadsPerShare_; }
  /// The jobs that are due, and have not started.
  std::size_t backlog() const { return ready_.size() + readyBulk_.size() + heldCount_; }
  std::size_t shareCount() const { return shares_.size(); }

 private:
  Jobs& laneOf(const Job& job) { return job.isBulk ? readyBulk_ : ready_; }
  bool hasBulkToStart() const { return !readyBulk_.empty() && bulkCount_ < threadsPerShare_; }
  bool isContended(Time now) const;
  /// Begins the share's rest, if that is why it may not.
  bool mayStart(const Job& job, Time now);
  void start(const Job& job, Time now);
  /// Lets as many held jobs try again as the share could ever run at once.
  void offerHeld(Share& share);

  const int threadsPerShare_;
  /// How long a limited share takes to pay off one second of work.
  const double paybackSeconds_;

  Jobs ready_;
  Jobs readyBulk_;
  int bulkCount_ = 0;
  Jobs later_;
  std::size_t heldCount_ = 0;
  std::multimap<Time, SharePointer> restEnds_;
  std::map<std::pair<std::string, bool>, SharePointer> shares_;
  std::size_t sweepAtCount_ = 0;

  /// The share that started a job last, and when. Only its address is used.
  const Share* lastShare_ = nullptr;
  Time lastStart_ = Time::min();
  /// When any other share last did.
  Time lastOtherStart_ = Time::min();
};

}  // namespace voxelforge::server
