// The calls on the file system that stores share.
#pragma once

#include <absl/status/status.h>
#include <sys/stat.h>

#include <filesystem>

namespace voxelforge::server {

/// The mode of a store's files, which hold the seed and the players' names.
inline constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

/// Leaves a file that every user can read to its owner alone. One that its owner has shared with
/// only a group stays as it is.
void hideFromOtherUsers(const std::filesystem::path& file);

/// Makes the names in a directory survive a power cut.
absl::Status syncDirectory(const std::filesystem::path& path);

/// What `errno` says, as UNAVAILABLE.
absl::Status lastSystemError();

}  // namespace voxelforge::server
