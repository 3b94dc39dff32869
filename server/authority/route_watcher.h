// Follows the routes for one client.
#pragma once

#include "server/authority/timeline.h"
#include "server/work/feed.h"

namespace voxelforge::server {

/// Sends the newest audits whenever they are not the ones that it last sent. Wake it for new
/// entries.
class RouteWatcher final : public Feed<RouteReport> {
 public:
  /// The references must last until the outlet is finished.
  RouteWatcher(WorkerPool& pool, Outlet<RouteReport>& outlet, const Timeline& timeline)
      : Feed(pool, outlet), timeline_(timeline) {}

 private:
  absl::Status step() override {
    absl::Status status = timeline_.checkOpen();
    if (RouteReport report = timeline_.newestRoutes();
        status.ok() && report.audits != sent_ && canSend()) {
      sent_ = report.audits;
      send(std::move(report), /*hasMore=*/false);
    }
    return status;
  }

  const Timeline& timeline_;
  RouteAudits sent_;
};

}  // namespace voxelforge::server
