#include "server/authority/pacer.h"

#include <algorithm>
#include <utility>

namespace voxelforge::server {
namespace {

constexpr std::chrono::seconds kCompanyTime{2};
/// Of one processor.
constexpr double kShare = 0.25;
/// A sender may be this far in debt, so that a short burst never rests.
constexpr std::chrono::milliseconds kCredit{50};

/// What an action takes beyond the first is held to a much smaller share.
constexpr double kShortActionSeconds = 2e-3;
constexpr double kLongActionShare = 0.004;
constexpr double kLongestActionRestSeconds = 10;

Pacer::Time::duration durationOf(double seconds) {
  return std::chrono::round<Pacer::Time::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace

void Pacer::noteActive(std::size_t sender, Time now) {
  if (std::exchange(latestSender_, sender) != sender) {
    othersUntil_ = latestUntil_;
  }
  latestUntil_ = now + kCompanyTime;
}

void Pacer::charge(std::size_t sender, double seconds, bool mayRunLong, Time now) {
  noteActive(sender, now);
  if (!hasCompany(sender, now)) {
    return;
  }
  if (debts_.size() >= sweepSize_) {
    std::erase_if(debts_, [&](const auto& one) {
      return std::max(one.second.paidAt, one.second.nextLongAt) <= now;
    });
    sweepSize_ = 2 * debts_.size() + 1;
  }
  Debt& debt = debts_[sender];
  debt.paidAt = std::max(debt.paidAt, now) + durationOf(seconds / kShare);
  if (mayRunLong && seconds > kShortActionSeconds) {
    const double restSeconds = (seconds - kShortActionSeconds) / kLongActionShare;
    debt.nextLongAt = now + durationOf(std::min(restSeconds, kLongestActionRestSeconds));
  }
}

Pacer::Time Pacer::restEnd(std::size_t sender, bool mayRunLong) const {
  const auto found = debts_.find(sender);
  if (found == debts_.end()) {
    return {};
  }
  const Debt& debt = found->second;
  const Time end = std::max(debt.paidAt - kCredit, mayRunLong ? debt.nextLongAt : Time());
  return std::min(end, aloneFrom(sender));
}

Pacer::Time Pacer::aloneFrom(std::size_t sender) const {
  return sender == latestSender_ ? othersUntil_ : latestUntil_;
}

}  // namespace voxelforge::server
