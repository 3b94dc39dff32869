#include "server/area/area_feed.h"

#include <algorithm>
#include <utility>

#include "VoxelForgeCore/internal/tile_products.h"
#include "server/access/limits.h"
#include "server/base/checks.h"

namespace voxelforge::server {
namespace {

/// A message is sent once it reaches this size, so it exceeds it by at most one segment.
constexpr std::size_t kAreaMessageBytes = 256 << 10;
/// An upper bound on the size of a cell's key and its change.
constexpr std::size_t kCellOverheadBytes = 128;
/// After so many cells the feed lets others have its thread.
constexpr int kMaxCellsPerStep = 64;
constexpr std::uint64_t kMaxRequestTags = 1024;

std::size_t areaTileCount(const core::AreaView& view, const core::StreamingSettings& settings) {
  const std::size_t side = 2 * settings.radius + 2;
  return view.viewpointsVoxels.size() * settings.lodCount * side * side * side;
}

/// Only entries that are in memory count, so that this never waits for the store.
std::vector<std::uint64_t> requestTagsOf(const Timeline& timeline, std::uint64_t after,
                                         std::uint64_t last) {
  std::vector<std::uint64_t> tags;
  after = std::max(after, last - std::min(last, kMaxRequestTags));
  while (after < last) {
    const std::optional<LogPage> page = timeline.readRecent(after, last);
    if (!page) {
      ++after;
      continue;
    }
    for (const SharedEntry& entry : page->entries()) {
      const core::EditRequest& request = entry->request;
      if (!request.brushes.empty() && !request.requestId.empty()) {
        tags.push_back(core::requestTag(request.author, request.requestId));
      }
    }
    after += page->entries().size();
  }
  std::ranges::sort(tags);
  return tags;
}

}  // namespace

AreaFeed::AreaFeed(WorkerPool& pool, Outlet<core::AreaUpdate>& outlet, const Timeline& timeline)
    : Feed(pool, outlet),
      timeline_(timeline),
      subscription_(timeline.subscribers(), Topic::terrain) {}

absl::StatusOr<std::int64_t> AreaFeed::check(const core::AreaRequest& request) const {
  constexpr std::size_t kBytesPerFeed = 64 << 10;
  constexpr std::size_t kBytesPerTile = 192;
  const core::AreaView& view = request.view;
  const core::StreamingSettings settings =
      core::settingsOf(view, timeline_.newest().view.snapshot().configuration().streaming);
  absl::Status status =
      checkRange("view.viewpoints (count)", view.viewpointsVoxels.size(), 1, kMaxViewpoints);
  status.Update(checkPositions("view.viewpoints", view.viewpointsVoxels));
  status.Update(checkRange("view.lod_count", settings.lodCount, 1, core::kMaxLod + 1));
  status.Update(
      checkRange("view.radius", settings.radius, core::kMinViewRadius, core::kMaxViewRadius));
  status.Update(checkRange("known (count)", request.known.size(), 0, kMaxKnownTiles));
  if (status.ok()) {
    status = checkRange("viewpoints * lod_count * (2 * radius + 2)^3",
                        areaTileCount(view, settings), 1, kMaxAreaTiles);
  }
  if (!status.ok()) {
    return status;
  }
  const std::size_t tileCount = std::max(areaTileCount(view, settings), request.known.size());
  return static_cast<std::int64_t>(kBytesPerFeed + kBytesPerTile * tileCount);
}

void AreaFeed::request(core::AreaRequest request, std::function<void()> onTaken) {
  const std::lock_guard lock(inboxMutex_);
  inbox_ = {std::move(request), std::move(onTaken)};
  wake(JobClass::view);
}

absl::Status AreaFeed::step() {
  subscription_.open(*this);
  if (absl::Status status = timeline_.checkOpen(); !status.ok() || !canSend()) {
    return status;
  }
  if (!update_) {
    // A step in the `near` class leaves a new request to a step in the `view` class, so that digs
    // never queue behind the work of moving a view.
    std::unique_lock lock(inboxMutex_);
    const bool leavesRequest = inbox_.request && runningClass() == JobClass::near;
    const Inbox taken = leavesRequest ? Inbox() : std::exchange(inbox_, {});
    lock.unlock();
    if (leavesRequest) {
      wake(JobClass::view);
    }
    if (!taken.request && (!state_ || read_.atSequence || timeline_.head() == state_->cursor)) {
      if (state_ && !read_.atSequence) {
        subscription_.awaitEntryAfter(state_->cursor.sequence);
      }
      return absl::OkStatus();
    }
    absl::StatusOr<WorldState> next = nextState();
    if (!next.ok()) {
      return next.status();
    }
    beginUpdate(*std::move(next), taken.request);
    if (taken.request) {
      taken.onTaken();
    }
  }
  for (int count = 0; !unread_.empty() && updateBytes_ < kAreaMessageBytes; ++count) {
    if (count == kMaxCellsPerStep) {
      wake(JobClass::view);
      return absl::OkStatus();
    }
    readNextCell();
  }
  core::AreaUpdate update = *std::exchange(update_, std::nullopt);
  updateBytes_ = 0;
  update.continued = !unread_.empty();
  if (update.continued) {
    update_ = {.cursor = update.cursor, .revisedAt = update.revisedAt};
  } else {
    knownHashes_.clear();
  }
  if (!update.continued && !read_.atSequence) {
    subscription_.awaitEntryAfter(update.cursor.sequence);
  }
  // A request that arrived during the update has used up its wake, so it needs another step.
  std::unique_lock lock(inboxMutex_);
  const bool hasMore = update.continued || inbox_.request;
  lock.unlock();
  send(std::move(update), hasMore);
  return absl::OkStatus();
}

absl::StatusOr<WorldState> AreaFeed::nextState() const {
  if (state_) {
    return read_.atSequence ? *state_ : timeline_.newest();
  }
  const absl::StatusOr<core::WorldView> view = timeline_.view(read_);
  const absl::StatusOr<core::LogCursor> cursor =
      view.ok() ? timeline_.cursorAt(view->sequence()) : view.status();
  if (!cursor.ok()) {
    return cursor.status();
  }
  return WorldState{*view, *cursor};
}

void AreaFeed::beginUpdate(WorldState next, const std::optional<core::AreaRequest>& request) {
  previousSequence_ = state_ ? state_->cursor.sequence : 0;
  const bool isRevised = state_ && next.view.revisedAt() != state_->view.revisedAt();
  update_ = {.cursor = next.cursor,
             .revisedAt = next.view.revisedAt(),
             .requestTags = requestTagsOf(timeline_, previousSequence_, next.cursor.sequence)};
  if (isRevised) {
    cells_ = {};  // A revision hides what else has changed, so every cell is loaded again.
  } else if (state_) {
    const auto changes = cells_.changesAfter(previousSequence_, next.view);
    unread_.insert(changes.begin(), changes.end());
  }
  state_ = std::move(next);
  if (request) {
    wanted_ = request->view;
    for (const auto& [key, hash] : request->known) {
      knownHashes_[key] = hash;
    }
    subscription_.moveTo(wanted_.viewpointsVoxels);
  }
  if (request || isRevised ||
      state_->view.changesRefinementAfter(previousSequence_, cells_.bounds())) {
    aim();
  }
}

void AreaFeed::aim() {
  const core::StreamingSettings& defaults = state_->view.snapshot().configuration().streaming;
  // Another world file's defaults may take the view past its limit.
  core::StreamingSettings settings = core::settingsOf(wanted_, defaults);
  while (areaTileCount(wanted_, settings) > kMaxAreaTiles &&
         settings.radius > core::kMinViewRadius) {
    --settings.radius;
  }
  const std::vector<core::TileKey> keys = core::desiredTiles(wanted_.viewpointsVoxels, settings);
  for (const core::TileKey& key :
       cells_.moveTo(keys, core::productMarginVoxels(state_->view.snapshot()))) {
    unread_[key] = std::nullopt;
  }
  update_->view = {wanted_.number, wanted_.viewpointsVoxels, settings.lodCount, settings.radius};
  std::ranges::set_difference(state_->view.desiredTiles(wanted_.viewpointsVoxels, settings), keys,
                              std::back_inserter(update_->refined));
}

void AreaFeed::readNextCell() {
  const auto [key, change] = *unread_.begin();
  unread_.erase(unread_.begin());
  if (change) {
    update_->changes.push_back({key, change->box});
    updateBytes_ += kCellOverheadBytes;
    const std::optional<core::Asset> appended =
        cells_.contains(key) ? cells_.extend(key, previousSequence_, *change, state_->view)
                             : core::Asset();
    if (appended) {
      if (*appended) {
        update_->appended.push_back({.key = key, .segment = *appended});
        updateBytes_ += appended->bytes().size();
      }
      return;
    }
  }
  core::AreaCell cell = cells_.load(key, state_->view);
  if (!change && !cell.isDense && !cell.segment) {
    return;
  }
  if (const auto known = knownHashes_.find(key);
      known != knownHashes_.end() && known->second == cell.segment.hash()) {
    cell.segment = core::Asset::withheld(known->second);
  }
  updateBytes_ += kCellOverheadBytes + cell.segment.bytes().size();
  update_->cells.push_back(std::move(cell));
}

}  // namespace voxelforge::server
