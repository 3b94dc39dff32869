#pragma once

#include "VoxelForgeCore/internal/route_set.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// The routes of a view, from all the entries that changed them. Throws StoreError.
core::RouteSet replayRoutes(const core::WorldView& view, const ReadEach& read);

}  // namespace voxelforge::server
