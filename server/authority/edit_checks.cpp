#include "server/authority/edit_checks.h"

#include <algorithm>
#include <cmath>

#include "VoxelForgeCore/internal/edit_resolution.h"
#include "server/access/area.h"
#include "server/access/scopes.h"
#include "server/authority/rules.h"
#include "server/base/checks.h"

namespace voxelforge::server {
namespace {

absl::Status checkScopes(const core::EditRequest& request, const Caller& caller) {
  using core::actionAs;
  if (!request.action) {
    absl::Status status = require(caller, Scope::edit, "editing");
    if (request.kind == core::EditKind::automatic) {
      status.Update(require(caller, Scope::automatic, "an automatic edit"));
    }
    // Older brush versions have faults that a player could exploit, so they are only for replaying
    // a log.
    if (std::ranges::any_of(request.brushes, [](const core::EditBrush& brush) {
          return brush.version < core::kBrushVersion;
        })) {
      status.Update(require(caller, Scope::editForOthers, "a brush of an older version"));
    }
    if (std::ranges::any_of(request.brushes, [](const core::EditBrush& brush) {
          return static_cast<bool>(brush.stamp);
        })) {
      status.Update(require(caller, Scope::editForOthers, "a brush that is resolved already"));
    }
    if (std::ranges::count(request.brushes, core::EditBrush::Operation::heal,
                           &core::EditBrush::operation) > 0) {
      status.Update(require(caller, Scope::heal, "a heal"));
    }
    // A refusal for exceeding the cap would reveal what lies there, and leave no entry in the log.
    if (request.terms.maxDug) {
      status.Update(require(caller, Scope::preview, "a cap on what is dug"));
    }
    status.Update(checkInArea(caller, "brushes", request.brushes));
    return status;
  }
  if (core::belongsToRevision(request)) {
    return checkMayRevise(caller, "revising the world");
  }
  if (actionAs<core::AddAsset>(request)) {
    // A revision may bring stamps with it.
    return caller.scopes.has(Scope::revise) ? absl::OkStatus()
                                            : require(caller, Scope::upload, "adding an asset");
  }
  if (actionAs<core::Rollback>(request)) {
    // `checkRules` later checks that an undo names only its author's own entries.
    return caller.scopes.has(Scope::rollback) ? absl::OkStatus()
                                              : require(caller, Scope::undo, "undoing");
  }
  if (caller.area) {
    return absl::PermissionDeniedError("a token with an area may change no route, claim or ban");
  }
  if (actionAs<core::AddRoute>(request) || actionAs<core::RemoveRoute>(request)) {
    return require(caller, Scope::routes, "changing a route");
  }
  return require(caller, Scope::moderate, "changing a claim or a ban");
}

/// What a normalised request counts against its author's rates.
EditCost costOf(const core::EditRequest& request, const Caller& caller) {
  const auto* rollback = core::actionAs<core::Rollback>(request);
  if (rollback != nullptr && !caller.scopes.has(Scope::rollback)) {
    return {static_cast<double>(core::countSequences(rollback->entries))};
  }
  if (const auto* addition = core::actionAs<core::AddAsset>(request)) {
    return {1, static_cast<double>(addition->asset.stamp().sampleCount())};
  }
  // Collapse brushes were under no size limit when a server added them. They are not counted, or a
  // limit could stop a log from being replayed.
  const std::span<const core::EditBrush> own = core::withoutCollapse(request.brushes);
  EditCost cost{std::max(1.0, static_cast<double>(own.size()))};
  for (const core::EditBrush& brush : own) {
    // The cost is the volume of the reach, which is never thin, so a wide, flat brush is not free.
    const auto [low, high] = core::brushReach(brush);
    cost.voxels += std::round((high.x - low.x) * (high.y - low.y) * (high.z - low.z));
  }
  return cost;
}

absl::Status checkSize(const core::EditRequest& request, const Caller& caller,
                       const Limits& limits) {
  const EditCost cost = costOf(request, caller);
  absl::Status status = checkLimit(request.action ? "rollback.entries (count)" : "brushes (count)",
                                   cost.brushes, limits.brushesPerEdit);
  const std::size_t ownCount = core::withoutCollapse(request.brushes).size();
  for (std::size_t index = 0; index < ownCount && status.ok(); ++index) {
    const core::Vec3d extent = core::brushExtent(request.brushes[index]);
    status = checkLimit(absl::StrCat("brushes[", index, "] (extent in voxels)"),
                        std::max({extent.x, extent.y, extent.z}), limits.brushExtentVoxels);
  }
  if (!caller.scopes.has(Scope::unlimited)) {
    status.Update(checkLimit(request.action ? "asset (samples)" : "brushes (volume in voxels)",
                             cost.voxels, limits.voxelsPerEdit));
  }
  return status;
}

/// Fills in the author and normalises the request. An edit in another author's name without the
/// scope for it is refused even as a resend, or the answer would reveal that author's request ids.
absl::StatusOr<core::EditRequest> attributed(core::EditRequest request, const Caller& caller,
                                             const Limits& limits) {
  if (request.author.empty()) {
    request.author = caller.author;
  } else if (request.author != caller.author && !caller.scopes.has(Scope::editForOthers)) {
    return require(caller, Scope::editForOthers, "an edit for another author");
  }
  std::string error;
  std::optional<core::EditRequest> normalized =
      core::normalizeRequest(std::move(request), error,
                             {static_cast<std::size_t>(limits.brushesPerEdit),
                              static_cast<double>(limits.brushExtentVoxels)});
  if (!normalized) {
    return absl::InvalidArgumentError(error);
  }
  return *std::move(normalized);
}

}  // namespace

Submission checkEdit(absl::StatusOr<core::EditRequest> request, const Caller& caller,
                     const Limits& limits) {
  Submission submission{
      .request = request.ok() ? attributed(*std::move(request), caller, limits) : request.status(),
      .caller = caller,
      .assetQuota = {caller.scopes.has(Scope::unlimited) ? INT64_MAX
                                                         : limits.assetMebibytesPerAuthor << 20,
                     limits.assetMebibytes << 20},
      .maxViewRadius = limits.viewRadius};
  if (submission.request.ok()) {
    absl::Status status = checkScopes(*submission.request, caller);
    status.Update(checkSize(*submission.request, caller, limits));
    refuseIfNew(submission, status);
  }
  return submission;
}

void refuseIfNew(Submission& submission, const absl::Status& refusal) {
  submission.refusalIfNew.Update(refusal);
  // With no id it cannot be a resend, so the store need not be asked.
  if (!refusal.ok() && submission.request.ok() && submission.request->requestId.empty()) {
    submission.request = submission.refusalIfNew;
  }
}

absl::Status chargeEdit(const Submission& submission, Gate& gate) {
  const Caller& caller = submission.caller;
  if (caller.scopes.has(Scope::unlimited)) {
    return absl::OkStatus();
  }
  // A refused edit costs its sender one brush, or a flood of refused edits would be free.
  if (!submission.request.ok() || !submission.refusalIfNew.ok()) {
    return gate.accounts().spend(caller.author, {.brushes = 1}, gate.timeMicroseconds());
  }
  return gate.accounts().spend(submission.request->author, costOf(*submission.request, caller),
                               gate.timeMicroseconds());
}

void chargeCollapse(const Outcome& outcome, const Caller& caller, Gate& gate) {
  if (!outcome.ok() || outcome->duplicate || caller.scopes.has(Scope::unlimited)) {
    return;
  }
  // A rollback's yields tell of earlier collapses, which were charged when they happened.
  const core::LogEntry& entry = *outcome->entry;
  if (entry.request.action || entry.collapseYields.empty()) {
    return;
  }
  EditCost cost;
  for (const core::Yield& yield : entry.collapseYields) {
    cost.voxels += static_cast<double>(yield.dug) / core::kYieldUnitsPerVoxel;
  }
  gate.accounts().spendAfterwards(entry.request.author, cost, gate.timeMicroseconds());
}

}  // namespace voxelforge::server
