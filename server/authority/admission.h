// Decides which requests enter the log, one batch at a time.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "server/authority/submission.h"
#include "server/authority/survey.h"
#include "server/authority/timeline.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Whether the server could not decide on a request, as opposed to refusing it.
bool isFailure(const absl::Status& status);

/// Whether a request must have a batch to itself. Rollbacks, claims and bans do, so that whatever
/// is judged by them finds them in the timeline.
bool needsOwnBatch(const core::EditRequest& request);

/// Fills one batch. For the timeline's writer; its arguments must outlive it.
class Admission {
 public:
  /// The timeline is at the batch's head. Every new entry gets the same time.
  Admission(LogBatch& batch, const Timeline& timeline);

  /// Checks a normalised request, and appends it if it is new, allowed and meets no objection. A
  /// resend is not judged again, so an answer that was once given stands. The outcome holds only
  /// once the batch commits. After a failure the batch must be discarded. A finished survey of the
  /// request spares measuring its yields, unless something has disturbed it.
  Outcome admit(core::EditRequest request, const Caller& caller, const absl::Status& objection,
                const Survey* survey = nullptr);

  const std::vector<SharedEntry>& appended() const { return appended_; }

 private:
  struct AppendedBrush {
    core::EditBrush brush;
    core::VoxelBox reach;
  };

  absl::Status checkRoutes(const core::EditRequest& request) const;
  /// Refuses a rollback that names what cannot be rolled back.
  absl::StatusOr<core::Yields> yieldsOf(const core::EditRequest& request,
                                        const Survey* survey) const;
  Outcome append(core::EditRequest request, core::Yields yields);
  /// The world with the entries appended so far: everywhere, or at least in a box.
  core::WorldView view(const std::optional<core::VoxelBox>& box = {}) const;

  LogBatch& batch_;
  const Timeline& timeline_;
  const WorldState start_;
  /// With the entries appended so far.
  core::RouteSet routes_;
  const std::int64_t timeMicroseconds_;
  std::vector<SharedEntry> appended_;
  std::vector<AppendedBrush> appendedBrushes_;
};

}  // namespace voxelforge::server
