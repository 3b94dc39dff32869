#include "server/history/log_state.h"

#include <algorithm>

#include "server/base/store_error.h"
#include "server/history/entry_reading.h"

namespace voxelforge::server {
namespace {

// Unsaved entries may take the cache's size divided by one of these, in addition to the cache: the
// first while serving, and the second while reading through a log.
constexpr std::size_t kServingShare = 128;
constexpr std::size_t kReadingShare = 4;

}  // namespace

LogState::LogState(const core::ResolvedWorldSnapshot& first, const core::LogCursor& start,
                   std::shared_ptr<SavedHistory> saved, std::size_t cacheBytes)
    : saved_(std::move(saved)),
      cacheBytes_(cacheBytes),
      world_(core::Paging::create(first, saved_, cacheBytes)),
      cursor_(start),
      routes_(first) {}

absl::Status LogState::restore(const Checkpoint& checkpoint, std::uint64_t head) {
  const std::uint64_t sequence = checkpoint.cursor.sequence;
  if (sequence == 0) {
    return absl::OkStatus();
  }
  const absl::StatusOr<LogPage> last =
      sequence <= head ? saved_->readEach()({&sequence, 1}) : LogPage();
  if (!last.ok()) {
    return last.status();
  }
  if (sequence > head || cursorAfter(*last->entries().front()) != checkpoint.cursor) {
    return saved_->noteDamage("they were made from another log");
  }

  if (!periods_.decode(checkpoint.periods, sequence)) {
    return saved_->noteDamage("the checkpoint's times do not cover its entries");
  }
  bans_.addSalts(checkpoint.salts);
  std::vector<SharedEntry> routeChanges;
  const auto take = [&](const SharedEntry& entry) {
    const auto* addition = core::actionAs<core::AddAsset>(entry->request);
    if (std::string error; addition && !world_.addAsset(entry->sequence, addition->asset, error)) {
      return damagedEntry(entry->sequence, error);
    }
    if (core::changesRoutes(entry->request.action.value())) {
      routeChanges.push_back(entry);
    }
    noteStanding(*entry);
    return absl::OkStatus();
  };
  if (absl::Status status = forEachEntry(saved_->readEach(), checkpoint.standing, take);
      !status.ok()) {
    return status;
  }
  core::Paging::open(world_, checkpoint.root);
  routes_.followRevisions(world_);
  for (const SharedEntry& entry : routeChanges) {
    applyToRoutes(*entry);
  }
  cursor_ = checkpoint.cursor;
  timeMicroseconds_ = last->entries().front()->timeMicroseconds;
  return absl::OkStatus();
}

absl::Status LogState::apply(const core::LogEntry& entry, const Refuse& refuse) {
  absl::Status status = catchStoreError([&] {
    std::string error;
    return core::applyEntry(world_, entry.sequence, entry.request, error)
               ? absl::OkStatus()
               : refuse(entry.sequence, error);
  });
  if (!status.ok()) {
    return status;
  }
  hasNewRoutes_ = routes_.followRevisions(world_) ||
                  (entry.request.action && core::changesRoutes(*entry.request.action));
  if (hasNewRoutes_) {
    applyToRoutes(entry);
  }
  noteStanding(entry);
  periods_.add(entry.sequence, entry.timeMicroseconds);
  cursor_ = cursorAfter(entry);
  timeMicroseconds_ = entry.timeMicroseconds;
  return absl::OkStatus();
}

void LogState::noteStanding(const core::LogEntry& entry) {
  claims_.apply(entry);
  bans_.apply(entry);
  if (core::actionAs<core::AddAsset>(entry.request) != nullptr) {
    const std::lock_guard lock(uploadersMutex_);
    uploaders_[entry.sequence] = entry.request.author;
  }
}

void LogState::applyToRoutes(const core::LogEntry& entry) {
  routes_.apply(*entry.request.action);
  if (const auto* addition = core::actionAs<core::AddRoute>(entry.request)) {
    routeEntries_[addition->route.id] = entry.sequence;
  } else if (const auto* removal = core::actionAs<core::RemoveRoute>(entry.request)) {
    routeEntries_[removal->id] = entry.sequence;
  }
  std::erase_if(routeEntries_, [&](const auto& known) {
    return !std::ranges::binary_search(routes_.routes(), known.first, {}, &core::Route::id) &&
           std::ranges::count(world_.snapshot().routes(), known.first, &core::Route::id) == 0;
  });
}

void LogState::applyErased(const core::LogEntry& entry) {
  claims_.applyErased(entry);
  bans_.applyErased(entry);
  const std::lock_guard lock(uploadersMutex_);
  if (const auto upload = uploaders_.find(entry.sequence); upload != uploaders_.end()) {
    upload->second = entry.request.author;
  }
}

absl::Status LogState::catchUp(const ReadPage& read, std::uint64_t last,
                               const std::function<absl::Status(std::uint64_t)>& progress) {
  absl::Status status;
  while (status.ok() && cursor_.sequence < last) {
    const absl::StatusOr<LogPage> page = readAfter(cursor_, last, read);
    status = page.status();
    for (std::size_t index = 0; status.ok() && index < page->entries().size(); ++index) {
      status = apply(*page->entries()[index]);
    }
    if (status.ok() && isFull()) {
      status = save();
    }
    if (status.ok()) {
      status = progress(cursor_.sequence);
    }
  }
  return status;
}

bool LogState::isCheckpointDue() const {
  return core::Paging::bytesSinceCut(world_) > cacheBytes_ / kServingShare;
}

bool LogState::isFull() const {
  return core::Paging::bytesSinceCut(world_) > cacheBytes_ / kReadingShare;
}

PendingCheckpoint LogState::cut() {
  std::vector<core::SequenceRange> standing;
  const auto add = [&](std::uint64_t sequence) { standing.push_back({sequence, sequence}); };
  std::ranges::for_each(claims_.sequences(), add);
  std::ranges::for_each(bans_.sequences(), add);
  for (const auto& [id, sequence] : routeEntries_) {
    add(sequence);
  }
  {
    const std::lock_guard lock(uploadersMutex_);
    for (const auto& [sequence, author] : uploaders_) {
      add(sequence);
    }
  }
  return {{.cursor = cursor_,
           .standing = core::mergeRanges(std::move(standing)),
           .salts = bans_.salts(),
           .periods = periods_.encode()},
          core::Paging::cut(world_)};
}

void LogState::release(const Checkpoint& saved, std::uint64_t sequence) {
  core::Paging::release(world_, saved.root, sequence);
}

absl::Status LogState::save() {
  const absl::StatusOr<Checkpoint> saved = saved_->save(cut());
  if (saved.ok()) {
    release(*saved, cursor_.sequence);
  }
  return saved.status();
}

std::string LogState::uploaderOf(std::uint64_t sequence) const {
  const std::lock_guard lock(uploadersMutex_);
  return uploaders_.at(sequence);
}

}  // namespace voxelforge::server
