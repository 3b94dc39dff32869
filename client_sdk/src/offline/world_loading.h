#pragma once

#include <absl/status/statusor.h>

#include "VoxelForgeCore/snapshot.h"
#include "voxelforge/client/offline_options.h"

namespace voxelforge::client {

/// Reads the world that the options name, with its maps and stamps. An error names the file.
absl::StatusOr<VoxelForgeCore::ResolvedWorldSnapshot> loadWorld(const OfflineOptions& options);

}  // namespace voxelforge::client
