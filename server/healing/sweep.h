// Walks the log for the healer, in memory that does not grow with it.
//
// One cursor follows the entries as they come of age. Cubes that cannot be healed yet are not
// remembered one by one: a second, slower cursor later reads the log again from the oldest of them.
#pragma once

#include <absl/status/status.h>

#include <chrono>
#include <cstdint>
#include <optional>

#include "server/healing/candidates.h"
#include "server/healing/progress.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

/// For one thread at a time. The timeline must outlive it.
class Sweep {
 public:
  /// Entries are due once they are as old as `age`.
  Sweep(const Timeline& timeline, std::chrono::microseconds age, const HealingProgress& start)
      : timeline_(timeline), ageMicroseconds_(age.count()), progress_(start) {}

  /// Empty at the end of the page.
  std::optional<Candidate> next() { return candidates_.next(); }
  /// Makes sure that a later retry lists the candidate again.
  void postpone(const Candidate& candidate);

  /// Goes on to the next page, which is empty if nothing is due. Every candidate so far must have
  /// been dealt with or postponed. It may wait for the store, and can be called again if it fails.
  absl::Status turnPage(std::int64_t nowMicroseconds);

  /// A sweep that starts from this misses nothing, and repeats at most one page.
  const HealingProgress& progress() const { return progress_; }

 private:
  /// An entry, and a time at which it was in the log.
  struct Sighting {
    std::uint64_t sequence{};
    std::int64_t timeMicroseconds{};
  };

  /// The state of one cursor, apart from its position, which is in `progress_`.
  struct Cursor {
    /// Where the current page ends, if this cursor read it.
    std::optional<std::uint64_t> pageEnd;
    /// The last entry that it stopped at, which need not be read again until it is due.
    std::optional<Sighting> young;
  };

  void finishPage();
  bool isDue(const Sighting& entry) const;
  /// Lists the cubes of the first page of (after, last], up to the first entry that is not due.
  absl::Status read(Cursor& cursor, std::uint64_t after, std::uint64_t last,
                    const core::WorldView& view);

  const Timeline& timeline_;
  const std::int64_t ageMicroseconds_;
  HealingProgress progress_;

  Candidates candidates_;
  Cursor due_;
  Cursor retry_;
  std::uint64_t turnCount_ = 0;
  std::int64_t nextRetryMicroseconds_ = 0;

  std::int64_t horizonMicroseconds_ = 0;
  /// An entry from a clock that ran ahead must not stop the sweep. So the entries up to
  /// `agedSequence_` are due whatever their times, because they were sighted long enough ago.
  std::optional<Sighting> sighting_;
  std::uint64_t agedSequence_ = 0;
};

}  // namespace voxelforge::server
