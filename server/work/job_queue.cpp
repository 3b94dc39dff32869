#include "server/work/job_queue.h"

#include <algorithm>
#include <utility>

namespace voxelforge::server {

struct Share {
  bool isLimited{};
  bool isResting{};
  int runningCount{};
  /// Of those.
  int bulkCount{};
  /// When it will have paid off all its work.
  JobQueue::Time paidUntil;
  /// Jobs that were due while it could not start them.
  JobQueue::Jobs held;
  JobQueue::Jobs heldBulk;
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

void JobQueue::add(Time deadline, Job job) {
  Jobs& lane = laneOf(job);
  lane.emplace(deadline, std::move(job));
}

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
  while (!ready_.empty() || hasBulkToStart()) {
    const bool isBulkNext =
        hasBulkToStart() && (ready_.empty() || readyBulk_.begin()->first < ready_.begin()->first);
    Jobs& lane = isBulkNext ? readyBulk_ : ready_;
    Jobs::node_type next = lane.extract(lane.begin());
    Job& job = next.mapped();
    if (!job.share || mayStart(job, now)) {
      start(job, now);
      return std::move(job);
    }
    Share& share = *job.share;
    (job.isBulk ? share.heldBulk : share.held).insert(std::move(next));
    ++heldCount_;
  }
  return std::nullopt;
}

void JobQueue::finish(const Job& job, Duration cost, Time now) {
  bulkCount_ -= job.isBulk ? 1 : 0;
  if (job.share) {
    --job.share->runningCount;
    job.share->bulkCount -= job.isBulk ? 1 : 0;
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
  if (!ready_.empty() || hasBulkToStart()) {
    return Time::min();
  }
  return std::min(later_.empty() ? Time::max() : later_.begin()->first,
                  restEnds_.empty() ? Time::max() : restEnds_.begin()->first);
}

JobQueue::Jobs JobQueue::takeAll() {
  Jobs all = std::exchange(ready_, {});
  all.merge(readyBulk_);
  all.merge(later_);
  for (const auto& [account, share] : shares_) {
    all.merge(share->held);
    all.merge(share->heldBulk);
  }
  heldCount_ = 0;
  return all;
}

bool JobQueue::isContended(Time now) const { return lastOtherStart_ + kContentionWindow > now; }

bool JobQueue::mayStart(const Job& job, Time now) {
  const SharePointer& share = job.share;
  const Duration allowance = times(kBurst, paybackSeconds_);
  const Duration debt = share->paidUntil - now;
  if (debt > allowance && !std::exchange(share->isResting, true)) {
    restEnds_.emplace(share->paidUntil - allowance, share);
  }
  // One that keeps near its limit works steadily on fewer threads, instead of in spurts on all.
  const int threads = debt > allowance / 2 ? std::max(1, threadsPerShare_ / 2) : threadsPerShare_;
  const int extra = !job.isBulk && share->bulkCount > 0 ? 1 : 0;
  return !share->isResting && share->runningCount < threads + extra;
}

void JobQueue::start(const Job& job, Time now) {
  bulkCount_ += job.isBulk ? 1 : 0;
  if (Share* share = job.share.get()) {
    ++share->runningCount;
    share->bulkCount += job.isBulk ? 1 : 0;
    if (std::exchange(lastShare_, share) != share) {
      lastOtherStart_ = lastStart_;
    }
    lastStart_ = now;
  }
}

void JobQueue::offerHeld(Share& share) {
  for (Jobs* held : {&share.held, &share.heldBulk}) {
    for (int count = 0; count < threadsPerShare_ && !share.isResting && !held->empty(); ++count) {
      Jobs& lane = laneOf(held->begin()->second);
      lane.insert(held->extract(held->begin()));
      --heldCount_;
    }
  }
}

}  // namespace voxelforge::server
