#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ctime>

#include "server/base/platform.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

absl::Status lastSystemError() {
  return {errno == EEXIST ? absl::StatusCode::kAlreadyExists : absl::StatusCode::kUnavailable,
          std::generic_category().message(errno)};
}

int openDirectory(const fs::path& path) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

absl::Status syncDirectoryOf(const fs::path& file) {
  return syncDirectory(fs::absolute(file).parent_path());
}

struct OpenDirectory final : DirectoryLock {
  explicit OpenDirectory(int opened) : descriptor(opened) {}
  OpenDirectory(const OpenDirectory&) = delete;
  OpenDirectory& operator=(const OpenDirectory&) = delete;
  ~OpenDirectory() override { ::close(descriptor); }

  const int descriptor;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DirectoryLock>> tryLockDirectory(const fs::path& path) {
  const int descriptor = openDirectory(path);
  if (descriptor < 0) {
    return lastSystemError();
  }
  auto directory = std::make_unique<OpenDirectory>(descriptor);
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
    return directory;
  }
  if (errno == EWOULDBLOCK) {
    return nullptr;
  }
  return lastSystemError();
}

absl::Status createFile(const fs::path& file) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kOwnerOnly);
  if (descriptor < 0) {
    return lastSystemError();
  }
  ::close(descriptor);
  return absl::OkStatus();
}

absl::Status overwriteDurably(const fs::path& file, std::string_view bytes) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kOwnerOnly);
  if (descriptor < 0) {
    return lastSystemError();
  }
  const absl::Cleanup close = [descriptor] { ::close(descriptor); };
  const bool isNew = ::lseek(descriptor, 0, SEEK_END) == 0;
  if (::pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ::fdatasync(descriptor) != 0) {
    return lastSystemError();
  }
  return isNew ? syncDirectoryOf(file) : absl::OkStatus();
}

absl::Status renameDurably(const fs::path& file, const fs::path& name) {
  // NFS lacks RENAME_NOREPLACE, so a hard link is the fallback. A link alone would not do, since
  // FAT and SMB have none.
  const bool isNamed =
      ::renameat2(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), RENAME_NOREPLACE) == 0 ||
      (errno == EINVAL && ::link(file.c_str(), name.c_str()) == 0);
  return isNamed ? syncDirectoryOf(name) : lastSystemError();
}

absl::Status syncDirectory(const fs::path& path) {
  const int descriptor = openDirectory(path);
  if (descriptor < 0) {
    return lastSystemError();
  }
  const absl::Cleanup close = [descriptor] { ::close(descriptor); };
  return ::fsync(descriptor) == 0 ? absl::OkStatus() : lastSystemError();
}

void hideFromOtherUsers(const fs::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) == 0 && (status.st_mode & S_IROTH) != 0) {
    ::chmod(file.c_str(), status.st_mode & S_IRWXU);
  }
}

std::chrono::nanoseconds threadProcessorTime() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void lowerThreadPriority(int steps) {
  // Each step cuts the thread's scheduling weight to a third.
  constexpr int kNicenessPerStep = 5;
  // On Linux each thread has a niceness of its own, and 0 names the calling one.
  ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + steps * kNicenessPerStep);
}

}  // namespace voxelforge::server
