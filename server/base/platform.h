// All that the backend asks of the operating system beyond the standard library. Games run it on
// Windows as well as Linux, and each has one source file. Failures are UNAVAILABLE, in the system's
// words, unless a function says otherwise.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace voxelforge::server {

/// For messages and for SQLite. On Windows, `path::string` may use a narrower code page.
inline std::string toUtf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path withSuffix(std::filesystem::path path, std::string_view suffix) {
  return path += suffix;
}

// ---- Files ----
//
// A store holds the seed and the players' names, so on Linux the files made here are for their
// owner alone. On Windows they take the rights of their directory.

/// Held until it is destroyed, or its process dies.
class DirectoryLock {
 public:
  virtual ~DirectoryLock() = default;
};

/// Null if another has the lock, in this process or any other. On Windows it is a file in the
/// directory, which goes when the lock does.
absl::StatusOr<std::unique_ptr<DirectoryLock>> tryLockDirectory(const std::filesystem::path& path);

/// Makes an empty file. ALREADY_EXISTS if the name is taken.
absl::Status createFile(const std::filesystem::path& file);

/// Writes over the start of a file, which is made if it is missing, and returns once the bytes and
/// the name are on disk.
absl::Status overwriteDurably(const std::filesystem::path& file, std::string_view bytes);

/// Gives a file a name in its directory that survives a power cut. The old name may stay too.
/// ALREADY_EXISTS if the new one is taken.
absl::Status renameDurably(const std::filesystem::path& file, const std::filesystem::path& name);

/// Makes the names in a directory survive a power cut.
absl::Status syncDirectory(const std::filesystem::path& path);

/// Makes a file private to its owner if every user can read it. A file that its owner has shared
/// with only a group stays as it is.
void hideFromOtherUsers(const std::filesystem::path& file);

// ---- The calling thread ----

/// The processor time that it has used. Windows counts it in ticks of up to 16 ms.
std::chrono::nanoseconds threadProcessorTime();

/// Lets other threads go first when processor time is short, by from 0 to 2 steps.
void lowerThreadPriority(int steps);

}  // namespace voxelforge::server
