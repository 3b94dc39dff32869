// Follows the routes for one client.
#pragma once

#include "server/query/route_auditor.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

/// Sends the newest audits whenever they are not the ones that it last sent.
class RouteWatcher final : public Feed<RouteReport> {
 public:
  /// The references must last until the pool is stopped.
  RouteWatcher(WorkerPool& pool, Outlet<RouteReport>& outlet, const Timeline& timeline,
               RouteAuditor& auditor)
      : Feed(pool, outlet, JobClass::bulk),
        timeline_(timeline),
        auditor_(auditor),
        subscription_(timeline.subscribers(), Topic::log) {}

 private:
  absl::Status step() override {
    subscription_.open(*this);
    absl::Status status = timeline_.checkOpen();
    if (status.ok() && canSend()) {
      RouteReport report = auditor_.newest();
      subscription_.awaitEntryAfter(report.sequence);
      if (std::exchange(sent_, report.audits) != report.audits) {
        send(std::move(report), /*hasMore=*/false);
      }
    }
    return status;
  }

  const Timeline& timeline_;
  RouteAuditor& auditor_;
  Subscription subscription_;
  RouteAudits sent_;
};

}  // namespace voxelforge::server
