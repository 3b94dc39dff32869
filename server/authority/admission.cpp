#include "server/authority/admission.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/authority/boxes.h"
#include "server/authority/history_queries.h"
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

Outcome Admission::admit(core::EditRequest request, const Caller& caller,
                         const absl::Status& objection, const Survey* survey) {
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
  if (!objection.ok()) {
    return objection;
  }
  if (absl::Status status = checkRules(request, caller, timeline_, start_.view); !status.ok()) {
    return status;
  }
  if (absl::Status status = checkRoutes(request); !status.ok()) {
    return status;
  }
  absl::StatusOr<core::Yields> yields = yieldsOf(request, survey);
  if (!yields.ok()) {
    return yields.status();
  }
  return append(std::move(request), *std::move(yields));
}

absl::Status Admission::checkRoutes(const core::EditRequest& request) const {
  if (std::string error; request.action && !routes_.allows(*request.action, error)) {
    return std::holds_alternative<core::RemoveRoute>(*request.action)
               ? absl::NotFoundError(error)
               : absl::InvalidArgumentError(error);
  }
  if (request.kind != core::EditKind::automatic || routes_.routes().empty()) {
    return absl::OkStatus();
  }
  const core::WorldView before = view();
  for (const core::SharedRoute& route : routes_.routes()) {
    if (const std::optional<std::string> harm = core::findHarm(*route, before, request.brushes)) {
      return absl::PermissionDeniedError(*harm);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<core::Yields> Admission::yieldsOf(const core::EditRequest& request,
                                                 const Survey* survey) const {
  if (const auto* rollback = core::actionAs<core::Rollback>(request)) {
    return rollbackYields(timeline_.history(), start_.view, rollback->entries);
  }
  if (request.brushes.empty()) {
    return core::Yields();
  }
  const auto disturbs = [&](const AppendedBrush& one) { return survey->isDisturbedBy(one.reach); };
  if (survey != nullptr && !survey->isDisturbedIn(start_.view) &&
      std::ranges::none_of(appendedBrushes_, disturbs)) {
    return survey->yields();
  }
  core::VoxelBox reach = core::brushReach(request.brushes.front());
  for (const core::EditBrush& brush : request.brushes) {
    reach = joined(reach, core::brushReach(brush));
  }
  return view(reach).measureYields(request.brushes);
}

Outcome Admission::append(core::EditRequest request, core::Yields yields) {
  const core::LogCursor previous =
      appended_.empty() ? start_.cursor : cursorAfter(*appended_.back());
  const auto entry = std::make_shared<const core::LogEntry>(
      core::nextEntry(previous, std::move(request), timeMicroseconds_, std::move(yields)));
  if (absl::Status status = batch_.append(entry); !status.ok()) {
    return status;
  }
  appended_.push_back(entry);
  for (const core::EditBrush& brush : entry->request.brushes) {
    appendedBrushes_.push_back({brush, core::brushReach(brush)});
  }
  if (entry->request.action) {
    routes_.apply(*entry->request.action);
  }
  return Receipt{entry};
}

core::WorldView Admission::view(const std::optional<core::VoxelBox>& box) const {
  std::vector<core::EditBrush> brushes;
  for (const auto& [brush, reach] : appendedBrushes_) {
    if (!box || meets(reach, *box)) {
      brushes.push_back(brush);
    }
  }
  return start_.view.withBrushes(brushes);
}

}  // namespace voxelforge::server
