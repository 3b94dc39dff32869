#include "server/tiles/viewer.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// Enough to keep every core busy, and few enough that a change of view soon takes effect.
constexpr std::size_t kTilesUnderWayPerCore = 4;
constexpr std::size_t kGroupsUnderWayPerCore = 8;
/// How many edited tiles of one coarse level all viewers together may be sent, for each core.
constexpr int kCoarseRemeshesPerSecond = 50;
/// After so many groups a viewer lets others have its thread.
constexpr int kMaxGroupsPerStep = 128;
/// The least time between two completions that only report a longer log.
constexpr std::chrono::milliseconds kQuietInterval{100};

}  // namespace

Viewer::Viewer(WorkerPool& pool, Outlet<ViewMessage>& outlet, const Timeline& timeline,
               TileCache& cache, const RecentCollapses& collapses)
    : Feed(pool, outlet),
      pool_(pool),
      timeline_(timeline),
      cache_(cache),
      collapses_(collapses),
      subscription_(timeline.subscribers(), Topic::terrain),
      driver_(kGroupsUnderWayPerCore * pool.coreCount()) {}

absl::Status Viewer::start(ViewStart start) {
  if (absl::Status status = checkViewStart(start); !status.ok()) {
    return status;
  }
  const std::lock_guard lock(inboxMutex_);
  inbox_.start = std::move(start);
  return absl::OkStatus();
}

absl::Status Viewer::request(ViewRequest request, std::function<void()> onTaken) {
  if (absl::Status status = checkViewRequest(request); !status.ok()) {
    return status;
  }
  const std::lock_guard lock(inboxMutex_);
  inbox_.request = std::move(request);
  inbox_.onTaken = std::move(onTaken);
  wake(JobClass::view);
  return absl::OkStatus();
}

void Viewer::close() {
  const std::lock_guard lock(inboxMutex_);
  isClosed_ = true;
  wake();
}

absl::Status Viewer::step() {
  subscription_.open(*this);
  std::unique_lock lock(inboxMutex_);
  const std::optional<core::LogCursor>& cursor = inbox_.start.cursor;
  const bool takesRequest = inbox_.request && movesView() &&
                            (!cursor || !timeline_.isPastHead(*cursor) || mayReadStore());
  const auto [start, request, onTaken] = takesRequest ? std::exchange(inbox_, {}) : Inbox{};
  const bool closed = isClosed_ && !inbox_.request;
  lock.unlock();

  absl::Status status = timeline_.checkOpen();
  if (!state_ && !request) {
    if (closed) {
      end(status);
    }
    return status;
  }
  if (status.ok() && !state_) {
    status = join(start, *request);
  }
  if (!status.ok()) {
    return status;
  }
  followLog();
  if (request) {
    request_ = *request;
    aim();
    subscription_.moveTo(request->viewpointsVoxels);
    announced_.reset();
    onTaken();
  }
  releaseCoarseTiles();
  advanceGroups();
  if (driver_.planner().isComplete()) {
    coarse_.noteComplete();
    pieces_.clear();
  } else if (driver_.isIdle() && !outbox_.isFull() && coarse_.hurry()) {
    wake();
  }
  if (canSend()) {
    sendNext(closed);
  }
  return absl::OkStatus();
}

/// Held tiles are checked by their hashes, so the edits that the client missed are never read.
absl::Status Viewer::join(const ViewStart& start, const ViewRequest& first) {
  if (start.cursor) {
    if (absl::Status status = timeline_.checkCursor(*start.cursor); !status.ok()) {
      return status;
    }
  }
  const absl::StatusOr<core::WorldView> view = timeline_.view(start.read);
  const absl::StatusOr<core::LogCursor> cursor =
      view.ok() ? timeline_.cursorAt(view->sequence()) : view.status();
  if (!cursor.ok()) {
    return cursor.status();
  }
  state_ = {*view, *cursor};
  if (timeline_.newest().view.revisedAt() == 0) {
    knownRevisedAt_ = 0;
  }
  encoding_ = start.encoding;
  if (start.acceptPatches) {
    patcher_.emplace(cache_, start.keptRemovedTiles);
  }
  if (start.withProducts) {
    heldProducts_.emplace();
  }
  followsLog_ = !start.read.atSequence;
  const std::vector<core::TileKey> desired =
      start.area ? view->desiredTiles(first.viewpointsVoxels, first.settings)
                 : std::vector<core::TileKey>();
  driver_.planner() = core::ViewPlanner(start.held, [&](const core::TileKey& key) {
    return start.area && !core::isInSight(key, *start.area, first.settings) &&
           !std::ranges::binary_search(desired, key);
  });
  return absl::OkStatus();
}

void Viewer::followLog() {
  if (!followsLog_) {
    return;
  }
  if (timeline_.head() != state_->cursor) {
    WorldState newest = timeline_.newest();
    driver_.planner().noteEditsAfter(state_->cursor.sequence, newest.view, /*promptLod=*/0);
    if (heldProducts_) {
      for (SharedCollapse& collapse :
           collapses_.between(state_->cursor.sequence, newest.cursor.sequence)) {
        pieces_.add(std::move(collapse));
      }
    }
    const bool isRevised = newest.view.revisedAt() != state_->view.revisedAt();
    state_ = std::move(newest);
    if (isRevised && !request_.viewpointsVoxels.empty()) {
      aim();
    }
  }
  subscription_.awaitEntryAfter(state_->cursor.sequence);
}

void Viewer::aim() {
  const core::StreamingSettings& defaults = state_->view.snapshot().configuration().streaming;
  driver_.planner().setView(request_.viewpointsVoxels, settingsUnder(defaults, request_),
                            &state_->view);
}

void Viewer::releaseCoarseTiles() {
  const auto pausePerTile = std::chrono::ceil<SteadyClock::duration>(std::chrono::duration<double>(
      timeline_.subscribers().countPerCore(Topic::terrain) / kCoarseRemeshesPerSecond));
  if (const auto next = coarse_.release(driver_.planner(), SteadyClock::now(), pausePerTile)) {
    wakeBy(*next);
  }
}

void Viewer::advanceGroups() {
  for (int count = 0; count < kMaxGroupsPerStep; ++count) {
    const bool hasBegun = beginGroups();
    promoteUrgentBuilds();
    startTiles(/*isUrgent=*/true);
    if (movesView()) {
      startTiles(/*isUrgent=*/false);
    }
    if (!finishGroups() && !hasBegun) {
      if (!movesView() && !outbox_.isFull() && driver_.planner().hasWork()) {
        wake(JobClass::view);
      }
      return;
    }
  }
  wake(movesView() ? JobClass::view : JobClass::near);
}

bool Viewer::beginGroups() {
  if (outbox_.isFull()) {
    return false;
  }
  return movesView() ? driver_.beginGroups(state_->view, state_->cursor)
                     : driver_.beginDigs(state_->view, state_->cursor);
}

void Viewer::startTiles(bool isUrgent) {
  while (buildCount(isUrgent) < maxBuildCount()) {
    const std::optional<Driver::Task> task = driver_.takeTask(isUrgent);
    if (!task) {
      return;
    }
    if (const SharedTile tile = cache_.find(task->view().sequence(), task->key(), encoding_)) {
      task->finish(tile, hashOf(*tile));
      continue;
    }
    ++buildCount(isUrgent);
    const std::shared_ptr<Build> build(new Build{*task, isUrgent});
    if (isUrgent) {
      post(build, JobClass::near);
    } else {
      post(otherBuilds_.emplace_back(build),
           task->key().lod == 0 ? JobClass::view : JobClass::bulk);
    }
  }
}

std::size_t Viewer::maxBuildCount() const { return kTilesUnderWayPerCore * pool_.coreCount(); }

void Viewer::post(const std::shared_ptr<Build>& build, JobClass jobClass) {
  const auto self = std::static_pointer_cast<Viewer>(shared_from_this());
  pool_.post(jobClass, flow(), [self, build] {
    const auto receive = [self, build](const absl::StatusOr<SharedTile>& tile) {
      if (!tile.ok()) {
        self->end(tile.status());
        return;
      }
      const bool isWhole = build->task.finish(*tile, self->hashOf(**tile));
      const bool makesRoom = self->buildCount(build->wasUrgent)-- == self->maxBuildCount();
      if (isWhole) {
        self->wake(build->task.isUrgent() ? JobClass::near : JobClass::view);
      }
      if (makesRoom) {
        self->wake(build->wasUrgent ? JobClass::near : JobClass::view);
      }
    };
    if (!build->hasStarted.exchange(true)) {
      self->cache_.get(build->task.view(), build->task.key(), self->encoding_, receive);
    }
  });
}

/// Queues in the `near` class the builds that a dig has come to depend on, since they are now as
/// urgent as the dig.
void Viewer::promoteUrgentBuilds() {
  std::erase_if(otherBuilds_, [this](const std::shared_ptr<Build>& build) {
    if (build->task.isUrgent() && !build->hasStarted) {
      post(build, JobClass::near);
    }
    return build->task.isUrgent() || build->hasStarted;
  });
}

bool Viewer::finishGroups() {
  bool hasFinished = false;
  while (std::optional<Driver::FinishedGroup> group = driver_.takeFinishedGroup()) {
    hasFinished = true;
    if (const std::uint64_t revisedAt = group->view.revisedAt();
        std::exchange(knownRevisedAt_, revisedAt) != revisedAt) {
      outbox_.addRevised(group->view, group->cursor);
    }
    const core::WorldView& view = group->view;
    const std::vector<SharedPiece> pieces =
        pieces_.take(group->update, view.sequence(), view.snapshot().configuration().palette,
                     [&](std::uint64_t sequence) { return view.isActive(sequence); });
    if (group->update.empty() && pieces.empty()) {
      continue;
    }
    const std::vector<SentProducts> products =
        heldProducts_ ? heldProducts_->send(group->update, group->tiles)
                      : std::vector<SentProducts>();
    if (patcher_) {
      patcher_->patch(group->update, group->tiles);
    }
    outbox_.add(group->update, group->tiles, group->cursor, products, pieces);
    announced_.reset();
  }
  return hasFinished;
}

void Viewer::sendNext(bool closed) {
  ViewMessage message = outbox_.take();
  const bool isComplete = outbox_.empty() && driver_.planner().isComplete();
  const ViewComplete complete{request_.number, state_->cursor};
  if (isComplete && isTimeToAnnounce(complete)) {
    message.complete = complete;
    announced_ = complete;
  }
  if (!message.parts.empty() || message.complete) {
    send(std::move(message), /*hasMore=*/!outbox_.empty());
  }
  if (isComplete && closed) {
    end(absl::OkStatus());
  }
}

/// Whether to send a completion now. If it is too soon, this schedules a step for when it is due.
bool Viewer::isTimeToAnnounce(const ViewComplete& complete) {
  if (announced_ == complete) {
    return false;
  }
  const auto now = SteadyClock::now();
  if (announced_ && now < quietUntil_) {
    wakeBy(quietUntil_);
    return false;
  }
  quietUntil_ = now + kQuietInterval;
  return true;
}

}  // namespace voxelforge::server
