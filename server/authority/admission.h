// Decides which requests enter the log, one batch at a time.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

#include "server/authority/queued_edit.h"
#include "server/history/timeline.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Whether the server could not decide on a request, as opposed to refusing it.
bool isFailure(const absl::Status& status);

/// Whether a request must have a batch to itself. Rollbacks, assets, revisions, claims and bans
/// must, so that they are in the timeline before the next request is checked against them.
bool needsOwnBatch(const core::EditRequest& request);

/// Fills one batch. For the timeline's writer; its arguments must outlive it.
class Admission {
 public:
  /// The timeline is at the batch's head. Every new entry gets the same time.
  Admission(LogBatch& batch, const Timeline& timeline);

  /// Checks a normalised request, and appends it if it is new and allowed. A
  /// resend is not judged again, so an answer that was once given stands. The outcome holds only
  /// once the batch commits. After a failure the batch must be discarded. It consumes the request.
  Outcome admit(QueuedEdit& edit);

  const std::vector<SharedEntry>& appended() const { return appended_; }
  /// How many edits it had to measure itself.
  int remeasuredCount() const { return remeasuredCount_; }

 private:
  absl::Status checkRoutes(const core::EditRequest& request) const;
  /// The entry that has already added the asset which the request uploads, or null.
  absl::StatusOr<SharedEntry> findUpload(const core::EditRequest& request) const;
  /// Refuses an invalid rollback, upload or revision, and whatever `Proposal::measure` refuses.
  absl::StatusOr<Effect> effectOf(QueuedEdit& edit);
  /// The view at the start of the batch, plus those brushes appended since that could change the
  /// proposal's measurement.
  core::WorldView viewUnder(const Proposal& proposal) const;
  Outcome append(QueuedEdit& edit, Effect effect);

  LogBatch& batch_;
  const Timeline& timeline_;
  const WorldState start_;
  /// The routes as the entries appended so far have left them.
  core::RouteSet routes_;
  const std::int64_t timeMicroseconds_;
  std::vector<SharedEntry> appended_;
  /// The reach of each brush in `appended_`, in order.
  std::vector<core::VoxelBox> appendedReaches_;
  int remeasuredCount_ = 0;
};

}  // namespace voxelforge::server
