#include "server/authority/admission.h"

#include <absl/strings/str_cat.h>

namespace voxelforge::server {

bool isFailure(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDataLoss(status);
}

Admission::Admission(LogBatch& batch, WorldState start, core::RouteSet routes,
                     std::span<const AdmissionRule> rules, std::int64_t timeMicroseconds)
    : batch_(batch),
      start_(std::move(start)),
      routes_(std::move(routes)),
      rules_(rules),
      timeMicroseconds_(timeMicroseconds) {}

Outcome Admission::admit(core::EditRequest request) {
  if (!request.requestId.empty()) {
    const absl::StatusOr<SharedEntry> earlier = batch_.find(request.author, request.requestId);
    if (!earlier.ok()) {
      return earlier.status();
    }
    if (const SharedEntry& entry = *earlier) {
      if (entry->request != request) {
        return absl::AlreadyExistsError(absl::StrCat(
            "request_id: this author used it for a different edit, at sequence ", entry->sequence));
      }
      return Receipt{entry, true};
    }
  }
  if (absl::Status status = checkRoutes(request); !status.ok()) {
    return status;
  }
  if (absl::Status status = checkRules(request); !status.ok()) {
    return status;
  }

  const core::LogCursor previous =
      appended_.empty() ? start_.cursor : cursorAfter(*appended_.back());
  const auto entry = std::make_shared<const core::LogEntry>(
      core::nextEntry(previous, std::move(request), timeMicroseconds_));
  if (absl::Status status = batch_.append(entry); !status.ok()) {
    return status;
  }
  appended_.push_back(entry);
  const std::vector<core::EditBrush>& brushes = entry->request.brushes;
  appendedBrushes_.insert(appendedBrushes_.end(), brushes.begin(), brushes.end());
  if (entry->request.action) {
    routes_.apply(*entry->request.action);
  }
  return Receipt{entry};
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

absl::Status Admission::checkRules(const core::EditRequest& request) const {
  if (rules_.empty()) {
    return absl::OkStatus();
  }
  const core::WorldView before = view();
  for (const AdmissionRule& rule : rules_) {
    if (absl::Status status = rule(request, before); !status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

}  // namespace voxelforge::server
