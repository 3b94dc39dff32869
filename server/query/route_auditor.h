// The state of every route, as the log changes the routes and the terrain under them.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "VoxelForgeCore/internal/route_set.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

/// Sorted by id. It never changes, so any thread may read it.
using RouteAudits = std::shared_ptr<const std::vector<core::AuditedRoute>>;

/// The routes after one entry.
struct RouteReport {
  std::uint64_t sequence{};
  RouteAudits audits;
};

/// Audits on the thread that asks, so no edit waits for a sweep. Thread-safe.
class RouteAuditor {
 public:
  /// The timeline must outlive it.
  explicit RouteAuditor(const Timeline& timeline) : timeline_(timeline) {}

  /// Sweeps only the new routes, and what the entries since the last call can have touched. While
  /// nothing changes, the audits stay the same object.
  RouteReport newest();
  /// For a past state, this sweeps every route.
  absl::StatusOr<RouteReport> report(const ReadOptions& options);

 private:
  const Timeline& timeline_;
  std::mutex mutex_;
  RouteReport last_{0, std::make_shared<const std::vector<core::AuditedRoute>>()};
};

}  // namespace voxelforge::server
