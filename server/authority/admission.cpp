#include "server/authority/admission.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/authority/rules.h"

namespace voxelforge::server {
namespace {

/// The clocks of a cluster differ a little, which should not make times fall. A greater difference
/// means that a clock was wrong, and later entries must not inherit its mistake.
constexpr std::int64_t kMaxClockSkewMicroseconds = 1'000'000;

std::int64_t timeAfter(std::int64_t previousMicroseconds) {
  const std::int64_t now = nowMicroseconds();
  return previousMicroseconds <= now + kMaxClockSkewMicroseconds
             ? std::max(now, previousMicroseconds)
             : now;
}

}  // namespace

bool isFailure(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDataLoss(status);
}

bool needsOwnBatch(const core::EditRequest& request) {
  return request.action && !core::changesRoutes(*request.action);
}

Admission::Admission(LogBatch& batch, const Timeline& timeline)
    : batch_(batch),
      timeline_(timeline),
      start_(timeline.newest()),
      routes_(timeline.routesAt(start_.cursor.sequence)),
      timeMicroseconds_(timeAfter(timeline.headTimeMicroseconds())) {}

Outcome Admission::admit(QueuedEdit& edit) {
  const Submission& submission = edit.submission;
  const core::EditRequest& request = *submission.request;
  if (!request.requestId.empty()) {
    const absl::StatusOr<SharedEntry> earlier = batch_.find(request.author, request.requestId);
    if (!earlier.ok()) {
      return earlier.status();
    }
    if (const SharedEntry& entry = *earlier) {
      if (!core::isResendOf(entry->request, request)) {
        return absl::AlreadyExistsError(absl::StrCat(
            "request_id: this author used it for a different edit, at sequence ", entry->sequence));
      }
      return Receipt{entry, true};
    }
  }
  if (!submission.objection.ok()) {
    return submission.objection;
  }
  absl::Status status = checkRules(request, submission.caller, timeline_, start_.view);
  status.Update(checkRoutes(request));
  absl::StatusOr<core::Yields> yields = status.ok() ? yieldsOf(edit) : status;
  if (!yields.ok()) {
    return yields.status();
  }
  return append(edit, *std::move(yields));
}

absl::Status Admission::checkRoutes(const core::EditRequest& request) const {
  if (std::string error; request.action && !routes_.allows(*request.action, error)) {
    return std::holds_alternative<core::RemoveRoute>(*request.action)
               ? absl::NotFoundError(error)
               : absl::InvalidArgumentError(error);
  }
  return absl::OkStatus();
}

absl::StatusOr<core::Yields> Admission::yieldsOf(QueuedEdit& edit) {
  const core::EditRequest& request = *edit.submission.request;
  if (const auto* rollback = core::actionAs<core::Rollback>(request)) {
    return timeline_.history().rollbackYields(start_.view, rollback->entries);
  }
  if (request.action) {
    return core::Yields();
  }
  if (edit.measurement && edit.measurement->holdsIn(start_.view, routes_, appendedProposals_)) {
    return edit.measurement->result();
  }
  ++remeasuredCount_;
  if (!edit.proposal) {
    edit.proposal = std::make_shared<Proposal>(request);
  }
  const Proposal& proposal = *edit.proposal;
  return proposal.measure(withProposals(start_.view, overlapping(proposal, appendedProposals_)),
                          routes_);
}

Outcome Admission::append(QueuedEdit& edit, core::Yields yields) {
  const core::LogCursor previous =
      appended_.empty() ? start_.cursor : cursorAfter(*appended_.back());
  const auto entry = std::make_shared<const core::LogEntry>(core::nextEntry(
      previous, *std::move(edit.submission.request), timeMicroseconds_, std::move(yields)));
  if (absl::Status status = batch_.append(entry); !status.ok()) {
    return status;
  }
  appended_.push_back(entry);
  if (entry->request.action) {
    routes_.apply(*entry->request.action);
  } else {
    edit.proposal->sequence = entry->sequence;
    appendedProposals_.push_back(edit.proposal);
  }
  return Receipt{entry};
}

}  // namespace voxelforge::server
