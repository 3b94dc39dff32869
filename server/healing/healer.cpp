#include "server/healing/healer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "server/authority/edit_checks.h"
#include "server/base/store_error.h"
#include "server/history/history_search.h"

namespace voxelforge::server {
namespace {

constexpr int kMostCubesPerStep = 256;

/// The healer's identity. Unlike an admin, it must respect claims.
Caller healerCaller() {
  return {kHealerAuthor, {Scope::edit, Scope::automatic, Scope::heal, Scope::unlimited}};
}

bool isWatched(const core::Vec3i& cube, const Timeline& timeline) {
  return timeline.subscribers().hasViewpointNear(core::brushReach(healOf(cube)));
}

}  // namespace

Healer::Healer(WorkerPool& pool, const Timeline& timeline, Sequencer& sequencer, Monitor& monitor,
               HealingOptions options)
    : SerialTask(pool, JobClass::store),
      timeline_(timeline),
      sequencer_(sequencer),
      monitor_(monitor),
      options_(std::move(options)) {}

void Healer::run() {
  if (!timeline_.checkOpen().ok() || (isSubmitted_ && !takeAnswer())) {
    return;
  }
  if (SteadyClock::now() >= nextStep_) {
    // After a failure, the next step tries the same thing again.
    const absl::Status status = catchStoreError([this] { return step(); });
    if (std::exchange(lastStatus_, status).ok() && !status.ok()) {
      spdlog::warn("healing waits for the store: {}", std::string(withDetail(status).message()));
    }
    nextStep_ = SteadyClock::now() + options_.pause;
  }
  wakeBy(nextStep_);
}

absl::Status Healer::step() {
  if (!sweep_) {
    return resume();
  }
  for (int count = 0; count < kMostCubesPerStep; ++count) {
    current_ = current_ ? current_ : sweep_->next();
    if (!current_) {
      return sweep_->turnPage(options_.clock());
    }
    if (tryToHeal()) {
      break;
    }
    current_.reset();
  }
  return absl::OkStatus();
}

absl::Status Healer::resume() {
  HealingProgress start;
  const core::EditFilter own{.authors = {kHealerAuthor}};
  if (const std::uint64_t sequence =
          HistorySearch(timeline_, timeline_.newest().view, own, Order::newestFirst)
              .next()
              .value_or(0)) {
    const absl::StatusOr<LogPage> page = timeline_.read(sequence - 1, sequence);
    if (!page.ok()) {
      return page.status();
    }
    // Any author could use the healer's name, so trust only an entry with a heal, which needs a
    // scope. Also ignore progress that lies ahead of its own entry, as it may if the entry was
    // imported from another log.
    const core::EditRequest& request = page->entries().front()->request;
    const HealingProgress recorded = HealingProgress::parse(request.metadata);
    if (std::ranges::any_of(request.brushes, isHealOfCube) && recorded.due < sequence) {
      start = recorded;
    }
  }
  sweep_.emplace(timeline_, options_.after, start);
  return absl::OkStatus();
}

bool Healer::tryToHeal() {
  const Candidate candidate = *current_;
  // Skip a cube that a later entry has touched. Either that entry healed the cube, or the sweep
  // will list the cube again when it reaches that entry.
  if (isTouchedAfter(candidate.cube, candidate.sequence, timeline_.newest().view)) {
    return false;
  }
  core::EditRequest request{.metadata = sweep_->progress().format(),
                            .kind = core::EditKind::automatic,
                            .brushes = {healOf(candidate.cube)}};
  if (isWatched(candidate.cube, timeline_) ||
      !timeline_.claims().check(kHealerAuthor, request.brushes).ok()) {
    postponeCurrent();
    return false;
  }
  Submission submission = checkEdit(std::move(request), healerCaller(), Limits());
  // Admission checks claims and routes itself, so the precondition repeats only the other checks.
  submission.precondition = [candidate, &timeline = timeline_](const core::WorldView& view,
                                                               std::span<const SharedEntry> later) {
    return isWatched(candidate.cube, timeline) ||
                   isTouchedAfter(candidate.cube, candidate.sequence, view, later)
               ? absl::AbortedError("somebody has come to the place")
               : absl::OkStatus();
  };
  submission.answer = [this, alive = shared_from_this()](const Outcome& outcome) {
    {
      const std::lock_guard lock(mutex_);
      answer_ = outcome.status();
    }
    wake();
  };
  isSubmitted_ = true;
  sequencer_.submit(std::move(submission));
  return true;
}

bool Healer::takeAnswer() {
  std::unique_lock lock(mutex_);
  const std::optional<absl::Status> answer = std::exchange(answer_, std::nullopt);
  lock.unlock();
  if (!answer) {
    return false;
  }
  if (answer->ok()) {
    monitor_.count(Counted::cubeHealed);
  } else {
    postponeCurrent();
  }
  current_.reset();
  isSubmitted_ = false;
  nextStep_ = SteadyClock::now() + options_.pause;
  return true;
}

void Healer::postponeCurrent() {
  sweep_->postpone(*current_);
  monitor_.count(Counted::cubePostponed);
}

}  // namespace voxelforge::server
