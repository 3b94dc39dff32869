// The state of every route, as the log changes the routes and the terrain under them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "VoxelForgeCore/internal/route_set.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Sorted by id. It never changes, so any thread may read it.
using RouteAudits = std::shared_ptr<const std::vector<core::AuditedRoute>>;

/// Sweeps every route from end to end.
RouteAudits auditRoutes(const core::RouteSet& routes, const core::WorldView& view);

/// The same result from the audits before `entries`, sweeping only the new routes and what the
/// entries can have touched. It is `before` itself if nothing has changed.
RouteAudits updateAudits(const RouteAudits& before, std::span<const SharedEntry> entries,
                         const core::RouteSet& routes, const core::WorldView& view);

}  // namespace voxelforge::server
