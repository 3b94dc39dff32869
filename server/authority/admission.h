// Decides which requests enter the log, one batch at a time.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "server/authority/timeline.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// An accepted request.
struct Receipt {
  SharedEntry entry;
  /// The request was in the log already.
  bool duplicate{};
};

/// A receipt, a refusal or a failure; see `isFailure`.
using Outcome = absl::StatusOr<Receipt>;

/// Whether the server could not decide on a request, as opposed to refusing it.
bool isFailure(const absl::Status& status);

/// Judges a new request by the world just before it, and refuses it with any status that is not a
/// failure. A rule never sees a resend, so an answer that was once given stands.
using AdmissionRule =
    std::function<absl::Status(const core::EditRequest& request, const core::WorldView& before)>;

/// Fills one batch. For one thread; its arguments must outlive it.
class Admission {
 public:
  /// `start` and `routes` are the world at the batch's head. Every new entry gets the same time.
  Admission(LogBatch& batch, WorldState start, core::RouteSet routes,
            std::span<const AdmissionRule> rules, std::int64_t timeMicroseconds);

  /// Checks a normalised request, and appends it if it is new and allowed. The outcome holds only
  /// once the batch commits. After a failure the batch must be discarded.
  Outcome admit(core::EditRequest request);

  const std::vector<SharedEntry>& appended() const { return appended_; }

 private:
  /// The world with the entries appended so far.
  core::WorldView view() const { return start_.view.withBrushes(appendedBrushes_); }
  absl::Status checkRoutes(const core::EditRequest& request) const;
  absl::Status checkRules(const core::EditRequest& request) const;

  LogBatch& batch_;
  const WorldState start_;
  /// With the entries appended so far.
  core::RouteSet routes_;
  const std::span<const AdmissionRule> rules_;
  const std::int64_t timeMicroseconds_;
  std::vector<SharedEntry> appended_;
  std::vector<core::EditBrush> appendedBrushes_;
};

}  // namespace voxelforge::server
