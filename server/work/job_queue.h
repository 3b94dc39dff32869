// Decides which job a worker takes next.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace voxelforge::server {

using SteadyClock = std::chrono::steady_clock;

/// Each kind of job has threads of its own, so a backlog of bulk work delays nothing else.
enum JobKind : std::uint8_t { kPromptJob, kBulkJob, kJobKindCount };

/// One caller's claim on the workers. Null stands for the server's own work, which is never held.
struct Share;
using SharePointer = std::shared_ptr<Share>;

/// Jobs of one kind start in the order of their deadlines, but for those that their share holds:
///
/// - A share runs at most one job of each kind for each core.
/// - While others want the workers too, a limited share has half of the cores at a time, and the
///   rest only for brief jobs. It gets `kBurst` of processor time at once, and then a quarter of
///   the cores, or half of one if that is more. Past that it rests, which also slows a flood of
///   cheap calls at its source.
/// - Once it has used half of its burst, its patient jobs count as bulk, and no longer as brief.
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
    JobKind kind = kPromptJob;
    bool isPatient{};
    /// It is prompt and patient, and gives its core back in about a millisecond.
    bool isBrief{};
  };
  using Jobs = std::multimap<Time, Job>;

  explicit JobQueue(int coreCount);
  /// A share and the jobs that it holds own each other.
  ~JobQueue() { takeAll(); }

  /// The same for an account for as long as it is held or has time to pay off.
  SharePointer shareOf(const std::string& account, bool isLimited, Time now);

  void add(Time deadline, Job job);
  /// A prompt job that waits until `due`, which is then its deadline.
  void addLater(Time due, std::function<void()> run);

  /// The next job that may start. `finish` must follow.
  std::optional<Job> take(JobKind kind, Time now);
  void finish(const Job& job, Duration cost, Time now);
  /// Counts time that was spent for a share outside its jobs.
  void charge(Share& share, Duration cost, Time now) const;

  bool hasReady(JobKind kind) const { return !ready_[kind].empty(); }
  /// When the clock alone will next give `take` more to offer, or `Time::max()`.
  Time nextTime() const;
  /// Leaves the queue empty.
  Jobs takeAll();

  int coreCount() const { return coreCount_; }
  /// The jobs that are due, and have not started.
  std::size_t backlog() const;
  std::size_t shareCount() const { return shares_.size(); }

 private:
  bool isContended(Time now) const;
  /// Counts the job as running, or else begins its share's rest if that is why it may not.
  bool tryToStart(const Job& job, Time now);
  /// Lets as many held jobs try again as the share could run.
  void offerHeld(Share& share, JobKind kind);

  const int coreCount_;
  /// How long a limited share takes to pay off one second of work.
  const double paybackSeconds_;
  /// The debt of a whole burst.
  const Duration allowance_;

  std::array<Jobs, kJobKindCount> ready_;
  Jobs later_;
  std::size_t heldCount_ = 0;
  std::multimap<Time, SharePointer> restEnds_;
  /// By a hash, as a name may have to be forgotten.
  std::map<std::size_t, SharePointer> shares_;
  std::size_t sweepAtCount_ = 0;

  /// The share that started a job last, and when. Only its address is used.
  const Share* lastShare_ = nullptr;
  Time lastStart_ = Time::min();
  /// When any other share last did.
  Time lastOtherStart_ = Time::min();
};

}  // namespace voxelforge::server
