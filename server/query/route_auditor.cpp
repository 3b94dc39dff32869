#include "server/query/route_auditor.h"

#include <algorithm>
#include <span>

#include "server/base/store_error.h"

namespace voxelforge::server {
namespace {

using Audits = std::vector<core::AuditedRoute>;

/// Past this many transactions, sweeping every route again is quicker than looking at each entry.
constexpr std::uint64_t kMaxEntriesPerUpdate = 16'384;

/// `known` holds audits from before `changes`. The routes that it lacks are swept from end to end.
Audits audit(const core::RouteSet& routes, const core::WorldView& view,
             std::span<const core::AuditedRoute> known = {},
             std::span<const core::EditBrush> changes = {}) {
  Audits audits;
  for (const core::SharedRoute& route : routes.routes()) {
    const auto before = std::ranges::find(known, route, &core::AuditedRoute::route);
    audits.push_back({route, before == known.end()
                                 ? core::auditRoute(*route, view)
                                 : core::updateAudit(*route, before->audit, view, changes)});
  }
  return audits;
}

bool isSame(const core::AuditedRoute& one, const core::AuditedRoute& other) {
  return one.route == other.route && one.audit == other.audit;
}

}  // namespace

RouteReport RouteAuditor::newest() {
  const std::unique_lock lock = [this] {
    const StoreWait wait;  // Whoever has the lock may be waiting for the store.
    return std::unique_lock(mutex_);
  }();
  const core::WorldView view = timeline_.newest().view;
  const core::RouteSet routes = timeline_.routesAt(view.sequence());
  const Audits& known = *last_.audits;
  const std::optional<std::vector<core::EditBrush>> changes =
      known.empty() || view.revisedAt() > last_.sequence
          ? std::nullopt
          : core::Paging::brushesChangedAfter(view, last_.sequence, kMaxEntriesPerUpdate);
  Audits audits = changes ? audit(routes, view, known, *changes) : audit(routes, view);
  if (!std::ranges::equal(audits, known, isSame)) {
    last_.audits = std::make_shared<const Audits>(std::move(audits));
  }
  last_.sequence = view.sequence();
  return last_;
}

absl::StatusOr<RouteReport> RouteAuditor::report(const ReadOptions& options) {
  const absl::StatusOr<core::WorldView> view = timeline_.view(options);
  if (!view.ok()) {
    return view.status();
  }
  return catchStoreError([&]() -> absl::StatusOr<RouteReport> {
    if (RouteReport report = newest();
        options.atSequence.value_or(report.sequence) == report.sequence) {
      return report;
    }
    const core::RouteSet routes = timeline_.routesAt(view->sequence());
    return RouteReport{view->sequence(), std::make_shared<const Audits>(audit(routes, *view))};
  });
}

}  // namespace voxelforge::server
