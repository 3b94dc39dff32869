#include "server/authority/watcher.h"

namespace voxelforge::server {

Watcher::Watcher(WorkerPool& pool, Outlet<WatchMessage>& outlet, const Timeline& timeline,
                 const WatchStart& start)
    : Feed(pool, outlet), timeline_(timeline), start_(start) {}

absl::Status Watcher::step() {
  if (absl::Status status = timeline_.checkOpen(); !status.ok()) {
    return status;
  }
  if (sentSequence_ == timeline_.head().sequence || !canSend()) {
    return absl::OkStatus();
  }
  if (!sentSequence_) {
    const absl::StatusOr<core::LogCursor> start = checkedStart();
    if (!start.ok()) {
      return start.status();
    }
    sentSequence_ = start->sequence;
  }
  const core::LogCursor head = timeline_.head();
  absl::StatusOr<LogPage> page = timeline_.read(*sentSequence_, head.sequence);
  if (!page.ok()) {
    return page.status();
  }
  *sentSequence_ += page->entries().size();
  const bool isCaughtUp = sentSequence_ == head.sequence;
  send({*std::move(page), head, isCaughtUp}, /*hasMore=*/!isCaughtUp);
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
