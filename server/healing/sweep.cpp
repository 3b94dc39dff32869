#include "server/healing/sweep.h"

#include <algorithm>
#include <utility>

namespace voxelforge::server {
namespace {

constexpr std::uint64_t kSweepPageEntries = 250;
/// While a retry is under way, one page in this many is read for the retry.
constexpr std::uint64_t kTurnsPerRetryPage = 10;
/// The longest that one retry waits after the start of the one before.
constexpr std::chrono::microseconds kSweepRetryInterval = std::chrono::hours(1);

}  // namespace

void Sweep::postpone(const Candidate& candidate) {
  progress_.postponed = std::min(progress_.postponed.value_or(UINT64_MAX), candidate.sequence - 1);
}

absl::Status Sweep::turnPage(std::int64_t nowMicroseconds) {
  finishPage();
  if (!progress_.retry && progress_.postponed && nowMicroseconds >= nextRetryMicroseconds_) {
    progress_.retry = std::exchange(progress_.postponed, std::nullopt);
    nextRetryMicroseconds_ =
        nowMicroseconds + std::min<std::int64_t>(ageMicroseconds_, kSweepRetryInterval.count());
  }
  const core::WorldView view = timeline_.newest().view;
  horizonMicroseconds_ = nowMicroseconds - ageMicroseconds_;
  if (!sighting_ || sighting_->timeMicroseconds <= horizonMicroseconds_) {
    agedSequence_ = sighting_ ? sighting_->sequence : 0;
    sighting_ = {view.sequence(), nowMicroseconds};
  }
  const bool isRetrysTurn = ++turnCount_ % kTurnsPerRetryPage == 0;
  return isRetrysTurn && progress_.retry ? read(retry_, *progress_.retry, progress_.due, view)
                                         : read(due_, progress_.due, view.sequence(), view);
}

void Sweep::finishPage() {
  progress_.due = std::exchange(due_.pageEnd, std::nullopt).value_or(progress_.due);
  if (retry_.pageEnd) {
    progress_.retry = std::exchange(retry_.pageEnd, std::nullopt);
  }
  if (progress_.retry >= progress_.due) {
    progress_.retry.reset();
  }
}

bool Sweep::isDue(const Sighting& entry) const {
  return entry.timeMicroseconds <= horizonMicroseconds_ || entry.sequence <= agedSequence_;
}

/// A retry checks the entries' ages too, since the server may have restarted with a longer `age`.
absl::Status Sweep::read(Cursor& cursor, std::uint64_t after, std::uint64_t last,
                         const core::WorldView& view) {
  if (after >= last ||
      (cursor.young && cursor.young->sequence == after + 1 && !isDue(*cursor.young))) {
    return absl::OkStatus();
  }
  const absl::StatusOr<LogPage> page =
      timeline_.read(after, std::min(after + kSweepPageEntries, last));
  if (!page.ok()) {
    return page.status();
  }
  const std::vector<SharedEntry>& entries = page->entries();
  const auto young = std::ranges::find_if_not(entries, [&](const SharedEntry& entry) {
    return isDue({entry->sequence, entry->timeMicroseconds});
  });
  candidates_ = Candidates({entries.begin(), young}, view);
  cursor.pageEnd = after + static_cast<std::uint64_t>(young - entries.begin());
  if (young != entries.end()) {
    cursor.young = {(*young)->sequence, (*young)->timeMicroseconds};
  }
  return absl::OkStatus();
}

}  // namespace voxelforge::server
