#include <absl/strings/ascii.h>

#include <array>
#include <cstdint>

#include "server/base/platform.h"

// <windows.h> comes last, since it defines ordinary words as macros.
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// `std::system_category` gives the same words in the user's code page, and messages are UTF-8.
absl::Status lastSystemError() {
  const DWORD code = GetLastError();
  std::array<wchar_t, 512> words{};
  FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                 words.data(), static_cast<DWORD>(words.size()), nullptr);
  const bool exists = code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS;
  return {exists ? absl::StatusCode::kAlreadyExists : absl::StatusCode::kUnavailable,
          absl::StripAsciiWhitespace(toUtf8(words.data()))};
}

/// Null if it cannot be opened.
Handle openToWrite(const fs::path& file, DWORD sharing, DWORD disposition,
                   DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  const HANDLE opened =
      CreateFileW(file.c_str(), GENERIC_WRITE, sharing, nullptr, disposition, flags, nullptr);
  return {opened == INVALID_HANDLE_VALUE ? nullptr : opened, CloseHandle};
}

struct LockFile final : DirectoryLock {
  explicit LockFile(Handle opened) : handle(std::move(opened)) {}

  const Handle handle;
};

std::chrono::nanoseconds toDuration(const FILETIME& time) {
  const std::int64_t ticks = (std::int64_t{time.dwHighDateTime} << 32) | time.dwLowDateTime;
  return ticks * std::chrono::nanoseconds(100);
}

}  // namespace

absl::StatusOr<std::unique_ptr<DirectoryLock>> tryLockDirectory(const fs::path& path) {
  // Only an open handle holds the lock, so a file that a power cut has left behind blocks nobody.
  Handle handle = openToWrite(path / "lock", /*sharing=*/0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE);
  if (handle) {
    return std::make_unique<LockFile>(std::move(handle));
  }
  if (GetLastError() == ERROR_SHARING_VIOLATION) {
    return nullptr;
  }
  return lastSystemError();
}

absl::Status createFile(const fs::path& file) {
  const Handle handle = openToWrite(file, kShareAll, CREATE_NEW);
  return handle ? absl::OkStatus() : lastSystemError();
}

absl::Status overwriteDurably(const fs::path& file, std::string_view bytes) {
  const Handle handle = openToWrite(file, kShareAll, OPEN_ALWAYS);
  DWORD written = 0;
  const bool isDurable =
      handle &&
      WriteFile(handle.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) &&
      written == bytes.size() && FlushFileBuffers(handle.get());
  return isDurable ? absl::OkStatus() : lastSystemError();
}

absl::Status renameDurably(const fs::path& file, const fs::path& name) {
  return MoveFileExW(file.c_str(), name.c_str(), MOVEFILE_WRITE_THROUGH) ? absl::OkStatus()
                                                                         : lastSystemError();
}

// Windows documents no way to flush a directory. NTFS keeps names in its journal.
absl::Status syncDirectory(const fs::path& /*path*/) { return absl::OkStatus(); }

// Files take the rights of their directory, and a user's own directories are private.
void hideFromOtherUsers(const fs::path& /*file*/) {}

std::chrono::nanoseconds threadProcessorTime() {
  FILETIME creation{};
  FILETIME exit{};
  FILETIME kernel{};
  FILETIME user{};
  GetThreadTimes(GetCurrentThread(), &creation, &exit, &kernel, &user);
  return toDuration(kernel) + toDuration(user);
}

void lowerThreadPriority(int steps) {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_NORMAL - steps);
}

}  // namespace voxelforge::server
