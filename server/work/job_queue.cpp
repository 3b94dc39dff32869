#include "server/work/job_queue.h"

#include <algorithm>
#include <utility>

namespace voxelforge::server {

struct Share {
  bool isLimited{};
  bool isResting{};
  int runningCount{};
  /// When it will have paid off all its work.
  JobQueue::Time paidUntil;
  /// Jobs that were due while it could not start them.
  JobQueue::Jobs held;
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

JobQueue::JobQueue(int threadCount)
    : threadsPerShare_(std::max(1, threadCount / 2)),
      paybackSeconds_(8.0 / std::max(4, threadCount)) {}

SharePointer JobQueue::shareOf(const std::string& account, bool isLimited, Time now) {
  if (shares_.size() >= sweepAtCount_) {
    std::erase_if(shares_, [now](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->paidUntil <= now;
    });
    sweepAtCount_ = 2 * shares_.size() + 16;
  }
  SharePointer& share = shares_[{account, isLimited}];
  if (!share) {
    share = std::make_shared<Share>(Share{.isLimited = isLimited});
  }
  return share;
}

void JobQueue::add(Time deadline, Job job) { ready_.emplace(deadline, std::move(job)); }

void JobQueue::addLater(Time due, Job job) { later_.emplace(due, std::move(job)); }

std::optional<JobQueue::Job> JobQueue::take(Time now) {
  while (!later_.empty() && later_.begin()->first <= now) {
    ready_.insert(later_.extract(later_.begin()));
  }
  while (!restEnds_.empty() && restEnds_.begin()->first <= now) {
    const SharePointer share = std::move(restEnds_.extract(restEnds_.begin()).mapped());
    share->isResting = false;
    offerHeld(*share);
  }
  while (!ready_.empty()) {
    Jobs::node_type next = ready_.extract(ready_.begin());
    if (const SharePointer share = next.mapped().share) {
      if (!mayStart(share, now)) {
        share->held.insert(std::move(next));
        ++heldCount_;
        continue;
      }
      ++share->runningCount;
      if (std::exchange(lastShare_, share.get()) != share.get()) {
        lastOtherStart_ = lastStart_;
      }
      lastStart_ = now;
    }
    return std::move(next.mapped());
  }
  return std::nullopt;
}

void JobQueue::finish(const Job& job, Duration cost, Time now) {
  if (job.share) {
    --job.share->runningCount;
    charge(*job.share, cost, now);
    offerHeld(*job.share);
  }
}

void JobQueue::charge(Share& share, Duration cost, Time now) const {
  if (share.isLimited && isContended(now - cost)) {
    share.paidUntil = std::min(std::max(share.paidUntil, now - cost) + times(cost, paybackSeconds_),
                               now + kMaxDebt);
  }
}

JobQueue::Time JobQueue::nextTime() const {
  if (!ready_.empty()) {
    return Time::min();
  }
  return std::min(later_.empty() ? Time::max() : later_.begin()->first,
                  restEnds_.empty() ? Time::max() : restEnds_.begin()->first);
}

JobQueue::Jobs JobQueue::takeAll() {
  Jobs all = std::exchange(ready_, {});
  all.merge(later_);
  for (const auto& [account, share] : shares_) {
    all.merge(share->held);
  }
  heldCount_ = 0;
  return all;
}

bool JobQueue::isContended(Time now) const { return lastOtherStart_ + kContentionWindow > now; }

bool JobQueue::mayStart(const SharePointer& share, Time now) {
  const Duration allowance = times(kBurst, paybackSeconds_);
  const Duration debt = share->paidUntil - now;
  if (debt > allowance && !std::exchange(share->isResting, true)) {
    restEnds_.emplace(share->paidUntil - allowance, share);
  }
  // One that keeps near its limit works steadily on fewer threads, instead of in spurts on all.
  const int threads = debt > allowance / 2 ? std::max(1, threadsPerShare_ / 2) : threadsPerShare_;
  return !share->isResting && share->runningCount < threads;
}

void JobQueue::offerHeld(Share& share) {
  for (int free = threadsPerShare_ - share.runningCount;
       free > 0 && !share.isResting && !share.held.empty(); --free) {
    ready_.insert(share.held.extract(share.held.begin()));
    --heldCount_;
  }
}

}  // namespace voxelforge::server
