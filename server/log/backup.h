// Copies whole stores, of either kind. Each error names the store at fault.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <functional>

#include "server/log/store_location.h"

namespace voxelforge::server {

/// What was copied. Every entry was verified on the way.
struct StoreCopy {
  core::WorldIdentity identity;
  core::LogCursor head;
};

/// Told how many entries have been copied so far, and how many there are.
using CopyProgress = std::function<void(std::uint64_t copied, std::uint64_t total)>;

/// Copies all that a store had committed at the start, while servers go on using it, into a SQLite
/// file. The file appears only once it is whole and synced, and never in the place of another.
absl::StatusOr<StoreCopy> backUp(const StoreLocation& location, const std::filesystem::path& file,
                                 const CopyProgress& progress);

/// A new world has an id of its own, and so refuses the tokens and cursors of the backup's.
enum class RestoreAs { sameWorld, newWorld };

/// Makes a store from such a file.
absl::StatusOr<StoreCopy> restore(const std::filesystem::path& file, const StoreLocation& location,
                                  RestoreAs identity, const CopyProgress& progress);

}  // namespace voxelforge::server
