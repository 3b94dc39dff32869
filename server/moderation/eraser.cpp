#include "server/moderation/eraser.h"

#include <spdlog/spdlog.h>

#include "server/base/checks.h"
#include "server/moderation/authors.h"

namespace voxelforge::server {
namespace {

/// Rewriting this many entries takes about as long as a full batch.
constexpr std::uint64_t kSequencesPerStretch = 512;

}  // namespace

absl::StatusOr<std::uint64_t> Eraser::forget(const std::string& author) {
  if (absl::Status status = checkRange("author (bytes)", author.size(), 1, core::kMaxNameBytes);
      !status.ok()) {
    return status;
  }
  const std::lock_guard lock(mutex_);
  absl::StatusOr<StoreState> state = sequencer_.catchUp();
  if (!state.ok()) {
    return state.status();
  }
  // Check first whether any entry holds the name, since the store would read the whole log to find
  // out.
  const absl::StatusOr<bool> isHeld = holdsName(timeline_, author);
  if (!isHeld.ok() || (!*isHeld && state->erasures == finishedErasures_)) {
    return isHeld.ok() ? absl::StatusOr<std::uint64_t>(0) : isHeld.status();
  }
  const std::uint64_t head = state->head.sequence;
  NameErasure erasure =
      timeline_.bans().erasureOf(author, core::formatHash(store_.identity().worldId), head);
  std::uint64_t count = 0;
  do {
    // The last stretch has no end, so that it takes in what was appended meanwhile.
    const std::uint64_t end = erasure.after + kSequencesPerStretch;
    erasure.last = end < state->head.sequence ? end : NameErasure::kEndOfLog;
    const absl::StatusOr<std::uint64_t> changed = store_.forget(erasure);
    state = sequencer_.catchUp();
    if (!changed.ok() || !state.ok()) {
      return changed.ok() ? state.status() : changed.status();
    }
    count += *changed;
    erasure.after = erasure.last;
  } while (erasure.last != NameErasure::kEndOfLog);
  finishedErasures_ = state->erasures;
  spdlog::info("erased a name from {} entries", count);
  return count;
}

}  // namespace voxelforge::server
