#include "outbox.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "voxelforge/client/connection.h"

namespace voxelforge::client {

using VoxelForgeCore::EditRequest;

absl::StatusOr<std::string> Outbox::add(EditRequest request) {
  if (request.requestId.empty()) {
    request.requestId = newRequestId();
  }
  std::string error;
  std::optional<EditRequest> normalized = normalizeRequest(std::move(request), error);
  if (!normalized) {
    return absl::InvalidArgumentError(error);
  }

  const std::lock_guard lock(mutex_);
  if (!closed_.ok()) {
    return closed_;
  }
  if (unreleased_ >= capacity_) {
    return absl::ResourceExhaustedError(
        absl::StrCat(capacity_, " edits are pending; poll for their results first"));
  }
  ++unreleased_;
  pending_.push_back({nextSerial_++, std::move(*normalized), Clock::now() + timeout_});
  hasUnsent_.notify_all();
  return pending_.back().request.requestId;
}

void Outbox::release(std::size_t count) {
  const std::lock_guard lock(mutex_);
  unreleased_ -= count;
}

void Outbox::rewind() {
  const std::lock_guard lock(mutex_);
  nextToSend_ = 0;
  unanswered_.clear();
}

std::vector<EditRequest> Outbox::takeUnsent(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto hasWork = [&] {
    expireOverdue();
    return !pending_.empty() && nextToSend_ < nextSerial_;
  };
  if (!hasUnsent_.wait(lock, stop, hasWork) || stop.stop_requested()) {
    return {};
  }
  std::vector<EditRequest> requests;
  const std::uint64_t oldest = pending_.front().serial;
  for (nextToSend_ = std::max(nextToSend_, oldest); nextToSend_ < nextSerial_; ++nextToSend_) {
    Pending& edit = pending_[nextToSend_ - oldest];
    edit.wasSent = true;
    unanswered_.push_back(edit.serial);
    requests.push_back(edit.request);
  }
  return requests;
}

void Outbox::answer(const absl::StatusOr<std::uint64_t>& sequence) {
  const std::lock_guard lock(mutex_);
  if (unanswered_.empty()) {
    return;
  }
  if (!pending_.empty() && pending_.front().serial == unanswered_.front()) {
    finishOldest(sequence.ok() ? EditOutcome::accepted : EditOutcome::refused, sequence.value_or(0),
                 sequence.status());
  }
  unanswered_.pop_front();
}

Outbox::Clock::time_point Outbox::expire() {
  const std::lock_guard lock(mutex_);
  expireOverdue();
  return pending_.empty() ? Clock::now() + timeout_ : pending_.front().deadline;
}

void Outbox::abandon(const absl::Status& reason) {
  const std::lock_guard lock(mutex_);
  while (!pending_.empty()) {
    finishOldest(pending_.front().wasSent ? EditOutcome::unknown : EditOutcome::refused, 0, reason);
  }
}

void Outbox::close(const absl::Status& reason) {
  {
    const std::lock_guard lock(mutex_);
    closed_ = reason;
  }
  abandon(reason);
}

void Outbox::expireOverdue() {
  const Clock::time_point now = Clock::now();
  while (!pending_.empty() && pending_.front().deadline <= now) {
    finishOldest(EditOutcome::unknown, 0,
                 absl::DeadlineExceededError("the server did not answer in time"));
  }
}

void Outbox::finishOldest(EditOutcome outcome, std::uint64_t sequence, absl::Status reason) {
  events_.push(EditFinished{std::move(pending_.front().request.requestId), outcome, sequence,
                            std::move(reason)});
  pending_.pop_front();
}

}  // namespace voxelforge::client
