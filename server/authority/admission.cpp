#include "server/authority/admission.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "server/authority/rules.h"
#include "server/authority/uploads.h"
#include "server/base/store_error.h"
#include "server/history/entry_reading.h"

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

absl::StatusOr<RollbackYields> yieldsOfRollback(const core::Rollback& rollback,
                                                const core::WorldView& view,
                                                const Timeline& timeline) {
  std::string error;
  const std::optional<core::RollbackEffect> effect = view.previewRollback(rollback.entries, error);
  return effect ? yieldsOf(*effect, timeline.entryReader()) : absl::InvalidArgumentError(error);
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
  // Uploading a prefab that the world already has changes nothing, so like a resend it needs no
  // scope. Packed data does need its scope, or a caller could send just a header and make the
  // sequencer read the whole entry.
  const bool mayBeKnown = submission.refusalIfNew.ok() || !core::belongsToRevision(request);
  const absl::StatusOr<SharedEntry> upload = mayBeKnown ? findUpload(request) : SharedEntry();
  if (!upload.ok()) {
    return upload.status();
  }
  if (*upload) {
    return Receipt{*upload, true};
  }
  if (!submission.refusalIfNew.ok()) {
    return submission.refusalIfNew;
  }
  absl::Status status = checkRules(request, submission.caller, timeline_, start_.view);
  status.Update(checkRoutes(request));
  if (status.ok() && submission.precondition) {
    status = submission.precondition(start_.view, appended_);
  }
  absl::StatusOr<Effect> effect = status.ok() ? effectOf(edit) : status;
  if (!effect.ok()) {
    return effect.status();
  }
  return append(edit, *std::move(effect));
}

absl::StatusOr<SharedEntry> Admission::findUpload(const core::EditRequest& request) const {
  const auto* addition = core::actionAs<core::AddAsset>(request);
  const std::optional<core::WorldView::AddedAsset> known =
      addition != nullptr ? start_.view.findAsset(addition->asset.hash()) : std::nullopt;
  if (!known || known->asset != addition->asset) {
    return SharedEntry();
  }
  const absl::StatusOr<LogPage> page = timeline_.read(known->sequence - 1, known->sequence);
  return page.ok() ? absl::StatusOr<SharedEntry>(page->entries().front()) : page.status();
}

absl::Status Admission::checkRoutes(const core::EditRequest& request) const {
  if (std::string error; request.action && !routes_.allows(*request.action, error)) {
    return std::holds_alternative<core::RemoveRoute>(*request.action)
               ? absl::NotFoundError(error)
               : absl::InvalidArgumentError(error);
  }
  return absl::OkStatus();
}

absl::StatusOr<Effect> Admission::effectOf(QueuedEdit& edit) {
  const core::EditRequest& request = *edit.submission.request;
  if (request.action) {
    absl::StatusOr<RollbackYields> yields = RollbackYields();
    absl::Status status;
    if (const auto* rollback = core::actionAs<core::Rollback>(request)) {
      yields = yieldsOfRollback(*rollback, start_.view, timeline_);
      status = yields.status();
    } else if (core::actionAs<core::AddAsset>(request) != nullptr) {
      status = checkUpload(edit.submission, timeline_, start_.view);
    } else if (core::actionAs<core::Revise>(request) != nullptr) {
      status = checkRevision(edit.submission, start_.view);
    }
    return status.ok() ? absl::StatusOr<Effect>(Effect{
                             {}, std::move(yields->yields), std::move(yields->collapseYields)})
                       : status;
  }
  if (edit.proposal && edit.revisedAt != start_.view.revisedAt()) {
    // The proposal took its mining rules from another revision's palette, so it is made again.
    std::exchange(edit.proposal, nullptr)->sequence = Proposal::kNotAppended;
    edit.measurement.reset();
  }
  if (edit.measurement && edit.measurement->holdsIn(start_.view, routes_, appendedReaches_)) {
    absl::StatusOr<Effect> effect = std::move(*edit.measurement).takeResult();
    if (isFailure(effect.status())) {
      throw StoreError(effect.status());
    }
    return effect;
  }
  ++remeasuredCount_;
  if (!edit.proposal) {
    edit.proposal = std::make_shared<Proposal>(request, edit.submission.caller,
                                               start_.view.snapshot().configuration().palette);
  }
  return edit.proposal->measure(viewUnder(*edit.proposal), routes_, timeline_.claims());
}

core::WorldView Admission::viewUnder(const Proposal& proposal) const {
  std::vector<core::EditBrush> brushes;
  auto reach = appendedReaches_.begin();
  for (const SharedEntry& entry : appended_) {
    for (const core::EditBrush& brush : entry->request.brushes) {
      if (proposal.mayRead(*reach++)) {
        brushes.push_back(brush);
      }
    }
  }
  return start_.view.withBrushes(brushes);
}

Outcome Admission::append(QueuedEdit& edit, Effect effect) {
  core::EditRequest request = *std::move(edit.submission.request);
  request.brushes = std::move(effect.brushes);
  request.terms = {};
  const core::LogCursor previous =
      appended_.empty() ? start_.cursor : cursorAfter(*appended_.back());
  const auto entry = std::make_shared<const core::LogEntry>(
      core::nextEntry(previous, std::move(request), timeMicroseconds_, std::move(effect.yields),
                      std::move(effect.collapseYields)));
  if (absl::Status status = batch_.append(entry); !status.ok()) {
    return status;
  }
  appended_.push_back(entry);
  if (entry->request.action) {
    routes_.apply(*entry->request.action);
  } else {
    edit.proposal->sequence = entry->sequence;
    std::ranges::transform(entry->request.brushes, std::back_inserter(appendedReaches_),
                           core::brushReach);
  }
  return Receipt{entry};
}

}  // namespace voxelforge::server
