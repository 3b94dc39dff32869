#include "server/tiles/viewer.h"

#include <algorithm>
#include <ranges>

namespace voxelforge::server {
namespace {

/// Enough to keep every core busy, and few enough that a change of view soon takes effect.
constexpr std::size_t kTilesUnderWayPerCore = 4;
constexpr std::size_t kGroupsUnderWayPerCore = 8;
/// Digs are counted apart from those, so that steady digging cannot keep the view from moving.
constexpr std::size_t kMaxUrgentGroups = 16;
/// How many edited tiles of one coarse level all viewers together may be sent, for each core.
constexpr int kCoarseRemeshesPerSecond = 50;
/// After so many groups a viewer lets others have its thread.
constexpr int kMaxGroupsPerStep = 128;
/// The least time between two completions that only report a longer log.
constexpr WorkerPool::Duration kQuietInterval{100};

/// Fine tiles, which players stand on, go first.
WorkerPool::Duration tilePatience(const core::TileKey& key) {
  return WorkerPool::Duration(5 + 25 * key.lod);
}

}  // namespace

Viewer::Viewer(WorkerPool& pool, Outlet<ViewMessage>& outlet, const Timeline& timeline,
               TileCache& cache, Audience& audience)
    : Feed(pool, outlet), pool_(pool), timeline_(timeline), cache_(cache), audience_(audience) {}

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
  wake();
  return absl::OkStatus();
}

void Viewer::close() {
  const std::lock_guard lock(inboxMutex_);
  inbox_.closed = true;
  wake();
}

absl::Status Viewer::step() {
  std::unique_lock lock(inboxMutex_);
  const std::optional<ViewRequest> request = std::exchange(inbox_.request, {});
  const ViewStart start = request ? std::exchange(inbox_.start, {}) : ViewStart{};
  const std::function<void()> onTaken = std::exchange(inbox_.onTaken, {});
  const bool closed = inbox_.closed;
  lock.unlock();

  absl::Status status = timeline_.checkOpen();
  if (!state_ && !request) {
    if (closed) {
      end(status);
    }
    return status;
  }
  if (status.ok() && !state_) {
    status = join(start);
  }
  if (!status.ok()) {
    return status;
  }
  followLog();
  if (request) {
    planner_.setView(request->viewpointsVoxels, request->settings);
    seat_->moveTo(request->viewpointsVoxels);
    requestNumber_ = request->number;
    announced_.reset();
    onTaken();
  }
  releaseCoarseTiles();
  beginUrgentGroups();
  advanceGroups();
  if (planner_.isComplete()) {
    pacer_.noteComplete();
  } else if (groups_.empty() && !outbox_.isFull() && pacer_.hurry()) {
    wake();
  }
  if (canSend()) {
    sendNext(closed);
  }
  return absl::OkStatus();
}

/// Held tiles are checked by their hashes, so the edits that the client missed are never read.
absl::Status Viewer::join(const ViewStart& start) {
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
  encoding_ = start.encoding;
  if (start.acceptPatches) {
    patcher_.emplace(cache_, start.keptRemovedTiles);
  }
  followsLog_ = !start.read.atSequence;
  planner_ = core::ViewPlanner(start.held);
  seat_.emplace(audience_, weak_from_this());
  return absl::OkStatus();
}

void Viewer::followLog() {
  if (followsLog_ && timeline_.head() != state_->cursor) {
    WorldState newest = timeline_.newest();
    planner_.noteEditsAfter(state_->cursor.sequence, newest.view, /*promptLod=*/0);
    state_ = std::move(newest);
  }
}

void Viewer::releaseCoarseTiles() {
  const SteadyClock::duration pausePerTile = SteadyClock::duration(std::chrono::seconds(1)) *
                                             audience_.seatCount() /
                                             (kCoarseRemeshesPerSecond * pool_.coreCount());
  if (const auto next = pacer_.release(planner_, SteadyClock::now(), pausePerTile)) {
    wakeBy(*next);
  }
}

std::size_t Viewer::digCount() const {
  return std::ranges::count_if(groups_, [](const auto& group) { return group->isDig; });
}

void Viewer::beginUrgentGroups() {
  while (!outbox_.isFull() && digCount() < kMaxUrgentGroups) {
    std::optional<core::UrgentGroup> urgent = planner_.nextUrgentGroup();
    if (!urgent) {
      return;
    }
    const auto place = groups_.begin() + static_cast<std::ptrdiff_t>(urgent->place);
    // What a dig has to wait for is as urgent as the dig.
    for (const std::shared_ptr<Group>& ahead : std::ranges::subrange(groups_.begin(), place)) {
      if (!std::exchange(ahead->isUrgent, true)) {
        for (std::size_t index = 0; index < ahead->requestedCount; ++index) {
          postBuild(ahead, index);
        }
      }
    }
    for (const std::shared_ptr<Group>& passed : std::ranges::subrange(place, groups_.end())) {
      passed->state.cursor = state_->cursor;
    }
    groups_.insert(place, std::make_shared<Group>(*state_, std::move(urgent->keys), true));
  }
}

void Viewer::advanceGroups() {
  for (int begun = 0; begun < kMaxGroupsPerStep; ++begun) {
    bool requestedAll = true;
    for (const std::shared_ptr<Group>& group : groups_) {
      requestedAll = (requestTiles(group) || group->isDig) && requestedAll;
    }
    finishGroups();
    if (!requestedAll || outbox_.isFull() ||
        groups_.size() - digCount() >= kGroupsUnderWayPerCore * pool_.coreCount()) {
      return;
    }
    std::optional<std::vector<core::TileKey>> keys = planner_.nextGroup();
    if (!keys) {
      return;
    }
    groups_.push_back(std::make_shared<Group>(*state_, *std::move(keys), false));
  }
  wake();
}

bool Viewer::requestTiles(const std::shared_ptr<Group>& group) {
  for (std::size_t& index = group->requestedCount; index < group->keys.size(); ++index) {
    const core::TileKey key = group->keys[index];
    if (SharedTile tile = cache_.find(group->state.view.sequence(), key, encoding_)) {
      group->isTaken[index] = true;
      group->tiles[index] = std::move(tile);
      ++group->arrivedCount;
      continue;
    }
    if (buildingCount_ >= kTilesUnderWayPerCore * pool_.coreCount() * (group->isUrgent ? 2 : 1)) {
      return false;
    }
    ++buildingCount_;
    postBuild(group, index);
  }
  return true;
}

void Viewer::postBuild(const std::shared_ptr<Group>& group, std::size_t index) {
  if (group->isTaken[index]) {
    return;
  }
  const auto self = std::static_pointer_cast<Viewer>(shared_from_this());
  const auto build = [self, group, index] {
    const auto receive = [self, group, index](SharedTile tile) {
      group->tiles[index] = std::move(tile);
      ++group->arrivedCount;
      --self->buildingCount_;
      self->wake();
    };
    if (!group->isTaken[index].exchange(true)) {
      self->cache_.get(group->state.view, group->keys[index], self->encoding_, receive);
    }
  };
  if (const core::TileKey& key = group->keys[index]; group->isUrgent) {
    pool_.post(WorkerPool::Duration::zero(), build, share());
  } else if (key.lod == 0) {
    pool_.postBrief(tilePatience(key), build, share());
  } else {
    pool_.post(tilePatience(key), build, share(), kBulkJob);
  }
}

void Viewer::finishGroups() {
  while (!groups_.empty() && groups_.front()->arrivedCount == groups_.front()->keys.size()) {
    Group& group = *groups_.front();
    std::vector<std::uint64_t> hashes;
    for (const SharedTile& tile : group.tiles) {
      hashes.push_back(tile->hash);
    }
    if (const core::ViewUpdate update = planner_.finishGroup(hashes); !update.empty()) {
      if (patcher_) {
        patcher_->patch(update, group.tiles);
      }
      outbox_.add(update, group.tiles, group.state.cursor);
      announced_.reset();
    }
    groups_.pop_front();
  }
}

void Viewer::sendNext(bool closed) {
  ViewMessage message = outbox_.take();
  const bool isComplete = outbox_.empty() && planner_.isComplete();
  const ViewComplete complete{requestNumber_, state_->cursor};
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

/// If it is too soon, this arranges a step for when it no longer is.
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
