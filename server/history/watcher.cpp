#include "server/history/watcher.h"

#include <utility>

#include "server/history/entry_match.h"

namespace voxelforge::server {

Watcher::Watcher(WorkerPool& pool, Outlet<WatchMessage>& outlet, const Timeline& timeline,
                 const WatchStart& start, core::EditFilter filter)
    : Feed(pool, outlet),
      timeline_(timeline),
      start_(start),
      filter_(std::move(filter)),
      subscription_(timeline.subscribers(), Topic::log) {}

absl::Status Watcher::step() {
  subscription_.open(*this);
  if (absl::Status status = timeline_.checkOpen(); !status.ok() || !canSend()) {
    return status;
  }
  const bool isFirst = !passed_;
  const auto* cursor = std::get_if<core::LogCursor>(&start_);
  if (isFirst && cursor != nullptr && timeline_.isPastHead(*cursor) && !mayReadStore()) {
    return absl::OkStatus();
  }
  const absl::StatusOr<core::LogCursor> after = isFirst ? checkedStart() : *passed_;
  if (!after.ok()) {
    return after.status();
  }
  const core::LogCursor head = timeline_.head();
  if (!isFirst && after->sequence == head.sequence) {
    subscription_.awaitEntryAfter(head.sequence);
    return absl::OkStatus();
  }
  std::optional<LogPage> recent = timeline_.readRecent(after->sequence, head.sequence);
  if (!recent && !mayReadStore()) {
    return absl::OkStatus();
  }
  absl::StatusOr<LogPage> page =
      recent ? *std::move(recent) : timeline_.read(after->sequence, head.sequence);
  if (!page.ok()) {
    return page.status();
  }
  passed_ = *after;
  LogPage matching;
  for (const SharedEntry& entry : page->entries()) {
    passed_ = cursorAfter(*entry);
    if (matches(filter_, *entry)) {
      matching.add(entry);
    }
  }
  const bool isCaughtUp = passed_->sequence == head.sequence;
  send({std::move(matching), head, isCaughtUp, *passed_}, /*hasMore=*/!isCaughtUp);
  if (isCaughtUp) {
    subscription_.awaitEntryAfter(head.sequence);
  }
  return absl::OkStatus();
}

absl::StatusOr<core::LogCursor> Watcher::checkedStart() const {
  const auto* cursor = std::get_if<core::LogCursor>(&start_);
  if (cursor == nullptr) {
    return timeline_.cursorAt(std::get<std::uint64_t>(start_));
  }
  if (absl::Status status = timeline_.checkCursor(*cursor); !status.ok()) {
    return status;
  }
  return *cursor;
}

}  // namespace voxelforge::server
