// A store in one SQLite file. These take no lock on it; servers go through `DataDirectory`.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>

#include "server/log/stored_world.h"

namespace voxelforge::server {

/// Refuses a store that is damaged, short or made from other terrain, and leaves it as it is.
absl::StatusOr<std::unique_ptr<LogStore>> openSqliteStore(
    const std::filesystem::path& file, const core::ResolvedWorldSnapshot& snapshot);

/// Never changes the file, which a server may be using.
absl::StatusOr<StoreSource> readSqliteStore(const std::filesystem::path& file);

/// The same for a file that travels alone. With no high-water mark to go by, it checks every page.
absl::StatusOr<StoreSource> readSqliteBackup(const std::filesystem::path& file);

/// Writes a store into a missing or empty file, which then stands alone, with no write-ahead log.
/// After a failure the file is the caller's to remove.
absl::Status writeSqliteStore(const std::filesystem::path& file, const StoredWorld& world,
                              const FillStore& fill);

}  // namespace voxelforge::server
