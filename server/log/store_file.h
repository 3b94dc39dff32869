// Makes SQLite stores appear whole or not at all.
#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "server/log/stored_world.h"

namespace voxelforge::server {

/// Writes a store under the name `unfinished`, which is the caller's alone and lies beside `file`,
/// syncs it, and renames it. Only its owner can read it. ALREADY_EXISTS if `file` is there by then:
/// nothing is replaced.
absl::Status createStoreFile(const std::filesystem::path& file,
                             const std::filesystem::path& unfinished, const StoredWorld& world,
                             const FillStore& fill);

}  // namespace voxelforge::server
