#include "server/work/job_queue.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <utility>

namespace voxelforge::server {

struct Share {
  bool isLimited{};
  bool isResting{};
  std::array<int, kJobKindCount> runningCounts{};
  /// Of those, the jobs that are not brief.
  std::array<int, kJobKindCount> longCounts{};
  /// When it will have paid off all its work.
  JobQueue::Time paidUntil;
  /// Jobs that were due while it could not start them.
  std::array<JobQueue::Jobs, kJobKindCount> held;
};

namespace {

using Duration = JobQueue::Duration;

/// After a caller's job, the others must leave it room for this long.
constexpr std::chrono::milliseconds kContentionWindow{300};
/// One very long job must not silence its caller.
constexpr std::chrono::seconds kMaxDebt{3};

Duration times(Duration duration, double factor) {
  return std::chrono::duration_cast<Duration>(duration * factor);
}

}  // namespace

JobQueue::JobQueue(int coreCount)
    : coreCount_(coreCount),
      paybackSeconds_(4.0 / std::max(2, coreCount)),
      allowance_(times(kBurst, paybackSeconds_)) {}

SharePointer JobQueue::shareOf(const std::string& account, bool isLimited, Time now) {
  if (shares_.size() >= sweepAtCount_) {
    std::erase_if(shares_, [now](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->paidUntil <= now;
    });
    sweepAtCount_ = 2 * shares_.size() + 16;
  }
  SharePointer& share = shares_[absl::HashOf(account, isLimited)];
  if (!share) {
    share = std::make_shared<Share>(Share{.isLimited = isLimited});
  }
  return share;
}

void JobQueue::add(Time deadline, Job job) {
  Jobs& ready = ready_[job.kind];
  ready.emplace(deadline, std::move(job));
}

void JobQueue::addLater(Time due, std::function<void()> run) {
  later_.emplace(due, Job{std::move(run)});
}

std::optional<JobQueue::Job> JobQueue::take(JobKind kind, Time now) {
  while (!later_.empty() && later_.begin()->first <= now) {
    ready_[kPromptJob].insert(later_.extract(later_.begin()));
  }
  while (!restEnds_.empty() && restEnds_.begin()->first <= now) {
    const SharePointer share = std::move(restEnds_.extract(restEnds_.begin()).mapped());
    share->isResting = false;
    offerHeld(*share, kPromptJob);
    offerHeld(*share, kBulkJob);
  }
  while (hasReady(kind)) {
    Jobs::node_type next = ready_[kind].extract(ready_[kind].begin());
    Job& job = next.mapped();
    Share* share = job.share.get();
    if (kind == kPromptJob && job.isPatient && share != nullptr &&
        share->paidUntil - now > allowance_ / 2) {
      job.kind = kBulkJob;
      job.isBrief = false;
      ready_[kBulkJob].insert(std::move(next));
      offerHeld(*share, kPromptJob);  // The next of them must not wait for this one.
    } else if (share != nullptr && !tryToStart(job, now)) {
      share->held[kind].insert(std::move(next));
      ++heldCount_;
    } else {
      return std::move(job);
    }
  }
  return std::nullopt;
}

void JobQueue::finish(const Job& job, Duration cost, Time now) {
  if (job.share) {
    --job.share->runningCounts[job.kind];
    job.share->longCounts[job.kind] -= job.isBrief ? 0 : 1;
    charge(*job.share, cost, now);
    offerHeld(*job.share, job.kind);
  }
}

void JobQueue::charge(Share& share, Duration cost, Time now) const {
  if (share.isLimited && isContended(now - cost)) {
    share.paidUntil = std::min(std::max(share.paidUntil, now - cost) + times(cost, paybackSeconds_),
                               now + kMaxDebt);
  }
}

JobQueue::Time JobQueue::nextTime() const {
  return std::min(later_.empty() ? Time::max() : later_.begin()->first,
                  restEnds_.empty() ? Time::max() : restEnds_.begin()->first);
}

JobQueue::Jobs JobQueue::takeAll() {
  Jobs all = std::exchange(later_, {});
  for (const JobKind kind : {kPromptJob, kBulkJob}) {
    all.merge(ready_[kind]);
    for (const auto& [account, share] : shares_) {
      all.merge(share->held[kind]);
    }
  }
  heldCount_ = 0;
  return all;
}

std::size_t JobQueue::backlog() const {
  return ready_[kPromptJob].size() + ready_[kBulkJob].size() + heldCount_;
}

bool JobQueue::isContended(Time now) const { return lastOtherStart_ + kContentionWindow > now; }

bool JobQueue::tryToStart(const Job& job, Time now) {
  Share& share = *job.share;
  if (share.paidUntil - now > allowance_ && !std::exchange(share.isResting, true)) {
    restEnds_.emplace(share.paidUntil - allowance_, job.share);
  }
  const bool hasItsHalf = share.isLimited && isContended(now) &&
                          share.longCounts[job.kind] >= std::max(1, coreCount_ / 2);
  if (share.isResting || share.runningCounts[job.kind] >= coreCount_ ||
      (hasItsHalf && !job.isBrief)) {
    return false;
  }
  ++share.runningCounts[job.kind];
  share.longCounts[job.kind] += job.isBrief ? 0 : 1;
  if (std::exchange(lastShare_, &share) != &share) {
    lastOtherStart_ = lastStart_;
  }
  lastStart_ = now;
  return true;
}

void JobQueue::offerHeld(Share& share, JobKind kind) {
  Jobs& held = share.held[kind];
  for (int free = coreCount_ - share.runningCounts[kind];
       free > 0 && !share.isResting && !held.empty(); --free) {
    ready_[kind].insert(held.extract(held.begin()));
    --heldCount_;
  }
}

}  // namespace voxelforge::server
