#include "server/history/timeline.h"

#include <absl/strings/str_cat.h>

namespace voxelforge::server {
namespace {

/// Enough that the streams which keep up never touch the store.
constexpr std::size_t kMaxRecentBytes = 4 << 20;

absl::Status pastTheEnd(std::uint64_t sequence, std::uint64_t head) {
  return absl::OutOfRangeError(
      absl::StrCat("sequence ", sequence, " is past the end of the log, which is ", head));
}

}  // namespace

Timeline::Timeline(LogStore& store, const core::ResolvedWorldSnapshot& snapshot, int coreCount)
    : store_(store),
      subscribers_(coreCount),
      world_(snapshot),
      routes_(snapshot),
      newest_{world_.view(), core::logStart(store.identity())},
      routeHistory_{{0, routes_}} {}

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
  const std::lock_guard lock(mutex_);
  return std::prev(routeHistory_.upper_bound(sequence))->second;
}

absl::StatusOr<LogPage> Timeline::read(std::uint64_t after, std::uint64_t last) const {
  if (std::optional<LogPage> page = readRecent(after, last)) {
    return *std::move(page);
  }
  return store_.read(after, last);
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
  if (const std::uint64_t last = head().sequence; sequence > last) {
    return pastTheEnd(sequence, last);
  }
  return history_.cursorAt(sequence);
}

absl::Status Timeline::checkCursor(const core::LogCursor& cursor) const {
  const absl::StatusOr<core::LogCursor> own = cursorAt(cursor.sequence);
  if (absl::IsOutOfRange(own.status())) {
    // The entry may be durable, and published by another server or by this one in a moment.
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
  const absl::StatusOr<StoreState> stored = store_.state();
  if (!stored.ok()) {
    return stored.status();
  }
  erasures_ = stored->erasures;
  return follow(*stored);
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
  std::vector<std::uint64_t> nameless;
  for (std::uint64_t seen = erasures_; seen < last;) {
    const absl::StatusOr<LogPage> page = store_.readErased(seen, last);
    if (!page.ok()) {
      return page.status();
    }
    for (const SharedEntry& entry : page->entries()) {
      claims_.applyErased(*entry);
      bans_.applyErased(*entry);
      replaceRecent(entry);
      if (entry->request.author.empty()) {
        nameless.push_back(entry->sequence);
      }
    }
    seen += page->entries().size();
  }
  history_.eraseAuthors(std::move(nameless));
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

void Timeline::dropRecent() {
  const std::lock_guard lock(mutex_);
  recent_.clear();
  recentBytes_ = 0;
}

absl::Status Timeline::catchUp(std::uint64_t last) {
  for (core::LogCursor cursor = head(); cursor.sequence < last; cursor = head()) {
    const absl::StatusOr<LogPage> page = store_.read(cursor.sequence, last);
    if (!page.ok()) {
      return page.status();
    }
    // The store has checked the page against its own rows, but not against what is published.
    if (std::string error; !core::verifyEntry(cursor, *page->entries().front(), error)) {
      return damagedEntry(cursor.sequence + 1, error);
    }
    if (absl::Status status = publish(page->entries()); !status.ok()) {
      return status;
    }
    // These would not stay recent, and are cheaper to free while they are in the processor's cache.
    if (last - head().sequence > kMaxRecentBytes / sizeof(core::LogEntry)) {
      dropRecent();
    }
  }
  return absl::OkStatus();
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
  if (std::string error; !core::applyEntry(world_, entry.sequence, entry.request, error)) {
    return damagedEntry(entry.sequence, error);
  }
  const bool isRevised = routes_.followRevisions(world_);
  if (entry.request.action && (isRevised || core::changesRoutes(*entry.request.action))) {
    routes_.apply(*entry.request.action);
    const std::lock_guard lock(mutex_);
    routeHistory_.emplace(entry.sequence, routes_);
  }
  history_.add(entry);
  claims_.apply(entry);
  bans_.apply(entry);
  const std::vector<core::EditBrush> rolled = entry.request.action && !observers_.empty()
                                                  ? world_.brushesChangedBy(entry.sequence)
                                                  : std::vector<core::EditBrush>();
  const std::span changed(entry.request.action ? rolled : entry.request.brushes);
  for (const Observer& observer : observers_) {
    observer(entry, changed, isRevised);
  }
  subscribers_.noteChange(changed);
  return absl::OkStatus();
}

void Timeline::show(std::span<const SharedEntry> entries) {
  if (entries.empty()) {
    return;
  }
  headTimeMicroseconds_ = entries.back()->timeMicroseconds;

  WorldState state{world_.view(), cursorAfter(*entries.back())};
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
