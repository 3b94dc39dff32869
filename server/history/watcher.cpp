#include "server/history/watcher.h"

namespace voxelforge::server {

Watcher::Watcher(WorkerPool& pool, Outlet<WatchMessage>& outlet, const Timeline& timeline,
                 const WatchStart& start)
    : Feed(pool, outlet),
      timeline_(timeline),
      start_(start),
      subscription_(timeline.subscribers(), Topic::log) {}

absl::Status Watcher::step() {
  subscription_.open(*this);
  if (absl::Status status = timeline_.checkOpen(); !status.ok() || !canSend()) {
    return status;
  }
  const bool isFirst = !sentSequence_;
  const auto* cursor = std::get_if<core::LogCursor>(&start_);
  if (isFirst && cursor != nullptr && timeline_.isPastHead(*cursor) && !mayReadStore()) {
    return absl::OkStatus();
  }
  const absl::StatusOr<core::LogCursor> after =
      isFirst ? checkedStart() : core::LogCursor{*sentSequence_};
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
  sentSequence_ = after->sequence + page->entries().size();
  const bool isCaughtUp = sentSequence_ == head.sequence;
  send({*std::move(page), head, isCaughtUp}, /*hasMore=*/!isCaughtUp);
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
