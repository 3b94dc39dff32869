// An edit on its way to the log.
#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <span>

#include "VoxelForgeCore/world.h"
#include "server/access/caller.h"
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

/// Joins requests that must keep their order: once one has failed, every later one fails too.
class Lane {
  friend class Sequencer;
  absl::Status failure_;  // The sequencer thread's own.
};

/// The most memory that assets may take.
struct AssetQuota {
  std::int64_t authorBytes = INT64_MAX;
  std::int64_t worldBytes = INT64_MAX;
};

struct Submission {
  /// Normalised, or why it could not be.
  absl::StatusOr<core::EditRequest> request;
  /// Called once. For an accepted request, that is after it is durable and published. It must not
  /// block.
  std::function<void(Outcome)> answer;
  /// The submissions of a lane have one caller. Until the sequencer stops, they are answered in
  /// order on its thread. Their sender must bound how many wait. A submission with no lane fails if
  /// too many are waiting in all and its caller already has one waiting.
  std::shared_ptr<Lane> lane;
  Caller caller;
  /// Refuses the request unless it is a resend.
  absl::Status refusalIfNew;
  /// If set, the sequencer refuses the request unless this returns OK. It is given the state just
  /// before the request: a view, and the entries that the batch has appended since that view.
  std::function<absl::Status(const core::WorldView&, std::span<const SharedEntry>)> precondition;
  AssetQuota assetQuota;
  /// The largest radius that a revision's default view may have.
  std::int64_t maxViewRadius = INT64_MAX;
};

}  // namespace voxelforge::server
