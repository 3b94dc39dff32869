#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>

#include "VoxelForgeCore/snapshot.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Opens the store in one SQLite file. A missing file becomes the world `newWorldId`. This takes no
/// lock on the file; servers go through `DataDirectory`.
absl::StatusOr<std::unique_ptr<LogStore>> openSqliteStore(
    const std::filesystem::path& file, const core::ResolvedWorldSnapshot& snapshot,
    std::uint64_t newWorldId);

}  // namespace voxelforge::server
