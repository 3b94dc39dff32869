#include "server/history/timeline.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <numeric>

#include "server/base/boxes.h"
#include "server/history/past_routes.h"

namespace voxelforge::server {
namespace {

/// Enough that the streams which keep up never touch the store.
constexpr std::size_t kMaxRecentBytes = 4 << 20;
constexpr std::size_t kMaxRouteHistory = 64;

absl::Status pastTheEnd(std::uint64_t sequence, std::uint64_t head) {
  return absl::OutOfRangeError(
      absl::StrCat("sequence ", sequence, " is past the end of the log, which is ", head));
}

}  // namespace

Timeline::Timeline(LogStore& store, const core::ResolvedWorldSnapshot& snapshot, Monitor& monitor,
                   const TimelineOptions& options)
    : store_(store),
      first_(snapshot),
      monitor_(monitor),
      cacheBytes_(options.cacheBytes),
      subscribers_(options.coreCount),
      checkpointer_(store, snapshot, cacheBytes_, monitor),
      state_(std::in_place, snapshot, core::logStart(store.identity()), checkpointer_.saved(),
             cacheBytes_),
      newest_{state_->world().view(), state_->cursor()} {}

WorldState Timeline::newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

core::LogCursor Timeline::head() const {
  const std::lock_guard lock(mutex_);
  return newest_.cursor;
}

absl::StatusOr<core::WorldView> Timeline::view(const ReadOptions& options) const {
  const auto [view, cursor] = newest();
  if (cursor.sequence < options.minSequence) {
    return absl::UnavailableError(absl::StrCat("this server is at sequence ", cursor.sequence,
                                               ", and has not reached ", options.minSequence));
  }
  if (options.atSequence > cursor.sequence) {
    return pastTheEnd(*options.atSequence, cursor.sequence);
  }
  return options.atSequence ? view.at(*options.atSequence) : view;
}

core::RouteSet Timeline::routesAt(std::uint64_t sequence) const {
  std::unique_lock lock(mutex_);
  if (const auto later = routeHistory_.upper_bound(sequence); later != routeHistory_.begin()) {
    return std::prev(later)->second;
  }
  const core::WorldView view = newest_.view;
  lock.unlock();
  return replayRoutes(view.at(sequence), entryReader());
}

absl::StatusOr<LogPage> Timeline::read(std::uint64_t after, std::uint64_t last) const {
  if (std::optional<LogPage> page = readRecent(after, last)) {
    return *std::move(page);
  }
  const StoreWait wait;
  return store_.read(after, last);
}

absl::StatusOr<LogPage> Timeline::readEach(std::span<const std::uint64_t> sequences) const {
  std::unique_lock lock(mutex_);
  const std::uint64_t firstRecent = newest_.cursor.sequence - recent_.size() + 1;
  if (std::ranges::min(sequences) >= firstRecent) {
    return fillPage(sequences,
                    [&](std::uint64_t sequence) { return recent_.at(sequence - firstRecent); });
  }
  lock.unlock();
  const StoreWait wait;
  return store_.readEach(sequences);
}

absl::StatusOr<std::vector<std::uint64_t>> Timeline::search(const EntrySearch& wanted) const {
  const StoreWait wait;
  return store_.search(wanted);
}

absl::StatusOr<std::vector<std::string>> Timeline::authorsAfter(const std::string& name) const {
  const StoreWait wait;
  return store_.authorsAfter(name);
}

std::optional<LogPage> Timeline::readRecent(std::uint64_t after, std::uint64_t last) const {
  const std::lock_guard lock(mutex_);
  const std::uint64_t beforeRecent = newest_.cursor.sequence - recent_.size();
  if (after < beforeRecent && after < last) {
    return std::nullopt;
  }
  LogPage page;
  while (after < last && page.add(recent_[after - beforeRecent])) {
    ++after;
  }
  return page;
}

absl::StatusOr<core::LogCursor> Timeline::cursorAt(std::uint64_t sequence) const {
  if (sequence == 0) {
    return core::logStart(identity());
  }
  const core::LogCursor last = head();
  if (sequence >= last.sequence) {
    return sequence == last.sequence ? absl::StatusOr<core::LogCursor>(last)
                                     : pastTheEnd(sequence, last.sequence);
  }
  const absl::StatusOr<LogPage> page = read(sequence - 1, sequence);
  return page.ok() ? absl::StatusOr<core::LogCursor>(cursorAfter(*page->entries().front()))
                   : page.status();
}

absl::Status Timeline::checkCursor(const core::LogCursor& cursor) const {
  const absl::StatusOr<core::LogCursor> own = cursorAt(cursor.sequence);
  if (absl::IsOutOfRange(own.status())) {
    // The entry may be durable already: another server may have published it, or this one may be
    // about to.
    const StoreWait wait;
    const absl::StatusOr<std::uint64_t> stored = store_.lastSequence();
    if (!stored.ok()) {
      return stored.status();
    }
    if (cursor.sequence <= *stored) {
      return absl::UnavailableError(
          absl::StrCat("this server has not reached sequence ", cursor.sequence));
    }
  } else if (!own.ok() || *own == cursor) {
    return own.status();
  }
  return absl::FailedPreconditionError(
      absl::StrCat("the cursor at sequence ", cursor.sequence,
                   " is not in this log: it is from another world, or this one was restored"));
}

void Timeline::close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  subscribers_.wakeAll();
}

absl::Status Timeline::checkOpen() const {
  const std::lock_guard lock(mutex_);
  return closed_ ? stoppingError() : absl::OkStatus();
}

void Timeline::observe(Observer observer) { observers_.push_back(std::move(observer)); }

absl::Status Timeline::load() {
  SavedHistory& saved = *checkpointer_.saved();
  absl::StatusOr<StoreState> stored = loadState();
  if (saved.isDamaged()) {
    monitor_.count(Counted::historyRebuild);
    const absl::Status status = saved.clear();
    stored = status.ok() ? loadState() : status;
  }
  if (absl::Status status = stored.ok() ? loadRecent() : stored.status(); !status.ok()) {
    return status;
  }
  erasures_ = stored->erasures;
  cutSequences_.fill(core::Paging::pagedUpTo(state_->world()));
  {
    const std::lock_guard lock(mutex_);
    newest_ = {state_->world().view(), state_->cursor()};
    routeHistory_.emplace(state_->cursor().sequence, state_->routes());
  }
  subscribers_.publish(state_->cursor().sequence);
  checkpointer_.start(cutSequences_[0]);
  return follow(*stored);
}

/// Gives the state that the store had before any entry was read.
absl::StatusOr<StoreState> Timeline::loadState() {
  state_.emplace(first_, core::logStart(identity()), checkpointer_.saved(), cacheBytes_);
  // Reading the checkpoint before the store's state ensures that it is not past the head.
  const absl::StatusOr<Checkpoint> checkpoint = checkpointer_.saved()->checkpoint();
  absl::StatusOr<StoreState> stored = checkpoint.ok() ? store_.state() : checkpoint.status();
  if (!stored.ok()) {
    return stored;
  }
  const std::uint64_t last = stored->head.sequence;
  absl::Status status = state_->restore(*checkpoint, last);
  if (status.ok()) {
    status = state_->catchUp(std::bind_front(&LogStore::read, &store_), last,
                             [&](std::uint64_t sequence) {
                               monitor_.noteIndexing(sequence, last);
                               return absl::OkStatus();
                             });
  }
  if (status.ok() && state_->isCheckpointDue()) {
    // A server whose disk is full can still serve what it has read.
    state_->save().IgnoreError();
  }
  return status.ok() ? stored : status;
}

absl::Status Timeline::loadRecent() {
  const std::lock_guard lock(mutex_);
  const std::uint64_t last = state_->cursor().sequence;
  while (recentBytes_ + kMaxPageBytes <= kMaxRecentBytes && recent_.size() < last) {
    std::vector<std::uint64_t> wanted(
        std::min<std::uint64_t>(kMaxPageEntries, last - recent_.size()));
    std::iota(wanted.rbegin(), wanted.rend(), last - recent_.size() - wanted.size() + 1);
    const absl::StatusOr<LogPage> page = store_.readEach(wanted);
    if (!page.ok()) {
      return page.status();
    }
    for (const SharedEntry& entry : page->entries()) {
      recent_.push_front(entry);
      recentBytes_ += entryBytes(*entry);
    }
  }
  return absl::OkStatus();
}

absl::Status Timeline::follow(const StoreState& stored) {
  if (absl::Status status = catchUp(stored.head.sequence); !status.ok()) {
    return status;
  }
  if (head() != stored.head) {
    return absl::DataLossError(absl::StrCat("the store no longer holds the entry ", head().sequence,
                                            " that this server published"));
  }
  return stored.erasures == erasures_ ? absl::OkStatus() : applyErasures(stored.erasures);
}

absl::Status Timeline::applyErasures(std::uint64_t last) {
  for (std::uint64_t seen = erasures_; seen < last;) {
    const absl::StatusOr<LogPage> page = store_.readErased(seen, last);
    if (!page.ok()) {
      return page.status();
    }
    for (const SharedEntry& entry : page->entries()) {
      state_->applyErased(*entry);
      replaceRecent(entry);
    }
    seen += page->entries().size();
  }
  erasures_ = last;
  return absl::OkStatus();
}

void Timeline::replaceRecent(const SharedEntry& entry) {
  const std::lock_guard lock(mutex_);
  if (const std::uint64_t age = newest_.cursor.sequence - entry->sequence; age < recent_.size()) {
    SharedEntry& held = recent_[recent_.size() - 1 - age];
    recentBytes_ += entryBytes(*entry) - entryBytes(*held);
    held = entry;
  }
}

absl::Status Timeline::catchUp(std::uint64_t last) {
  absl::Status status;
  while (status.ok() && head().sequence < last) {
    const absl::StatusOr<LogPage> page =
        readAfter(head(), last, std::bind_front(&LogStore::read, &store_));
    status = page.ok() ? publish(page->entries()) : page.status();
  }
  return status;
}

absl::Status Timeline::publish(std::span<const SharedEntry> entries) {
  for (std::size_t count = 0; count < entries.size(); ++count) {
    if (absl::Status status = apply(*entries[count]); !status.ok()) {
      show(entries.first(count));
      return status;
    }
  }
  show(entries);
  return absl::OkStatus();
}

absl::Status Timeline::apply(const core::LogEntry& entry) {
  if (absl::Status status = state_->apply(entry); !status.ok()) {
    return status;
  }
  if (state_->hasNewRoutes()) {
    const std::lock_guard lock(mutex_);
    routeHistory_.emplace(entry.sequence, state_->routes());
    while (routeHistory_.size() > kMaxRouteHistory &&
           std::next(routeHistory_.begin())->first <= newest_.cursor.sequence) {
      routeHistory_.erase(routeHistory_.begin());
    }
  }
  const core::World& world = state_->world();
  std::vector<core::VoxelBox> reaches;
  if (entry.request.action) {
    reaches = world.reachesChangedAfter(entry.sequence - 1, kWholeWorld);
  }
  std::ranges::transform(entry.request.brushes, std::back_inserter(reaches), core::brushReach);
  for (const Observer& observer : observers_) {
    observer(entry, reaches);
  }
  subscribers_.noteChange(reaches);
  return absl::OkStatus();
}

void Timeline::checkpoint() {
  if (const std::optional<Checkpoint> saved = checkpointer_.takeSaved()) {
    state_->release(*saved, cutSequences_[0]);
  }
  if (state_->isCheckpointDue()) {
    checkpointer_.offer(state_->cut());
    cutSequences_ = {cutSequences_[1], state_->cursor().sequence};
  }
}

void Timeline::show(std::span<const SharedEntry> entries) {
  if (entries.empty()) {
    return;
  }
  checkpoint();

  WorldState state{state_->world().view(), state_->cursor()};
  {
    const std::lock_guard lock(mutex_);
    std::swap(newest_, state);
    for (const SharedEntry& entry : entries) {
      recent_.push_back(entry);
      recentBytes_ += entryBytes(*entry);
    }
    while (recentBytes_ > kMaxRecentBytes) {
      recentBytes_ -= entryBytes(*recent_.front());
      recent_.pop_front();
    }
  }
  subscribers_.publish(entries.back()->sequence);
}

absl::Status stoppingError() { return absl::UnavailableError("the server is stopping"); }

}  // namespace voxelforge::server
