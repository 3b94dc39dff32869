#include "server/log/store_file.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "server/log/sqlite_store.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

/// Removes the files that SQLite keeps beside a database.
void removeCompanions(const fs::path& file) {
  for (const char* suffix : {"-wal", "-shm", "-journal"}) {
    ::unlink((file.string() + suffix).c_str());
  }
}

void removeDatabase(const fs::path& file) {
  ::unlink(file.c_str());
  removeCompanions(file);
}

absl::Status existsError() { return absl::AlreadyExistsError("it already exists"); }

/// Fails if the new name is taken. NFS has no such rename, and FAT and SMB have no links.
bool addName(const fs::path& file, const fs::path& name) {
  return ::renameat2(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), RENAME_NOREPLACE) == 0 ||
         (errno == EINVAL && ::link(file.c_str(), name.c_str()) == 0);
}

}  // namespace

absl::Status createStoreFile(const fs::path& file, const fs::path& unfinished,
                             const StoredWorld& world, const FillStore& fill) {
  if (std::error_code error; fs::exists(fs::symlink_status(file, error))) {
    return existsError();
  }
  // SQLite tries again read-only, and would give that try's cause.
  const fs::path directory = fs::absolute(file).parent_path();
  if (::access(directory.c_str(), W_OK) != 0) {
    return lastSystemError();
  }
  // A journal that a deleted store left behind would be applied to this one.
  removeCompanions(file);
  removeDatabase(unfinished);
  const absl::Cleanup discard = [&] { removeDatabase(unfinished); };
  if (absl::Status status = writeSqliteStore(unfinished, world, fill); !status.ok()) {
    return status;
  }
  if (!addName(unfinished, file)) {
    return errno == EEXIST ? existsError() : lastSystemError();
  }
  return syncDirectory(directory);
}

absl::Status syncDirectory(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return lastSystemError();
  }
  const absl::Cleanup close = [descriptor] { ::close(descriptor); };
  return ::fsync(descriptor) == 0 ? absl::OkStatus() : lastSystemError();
}

absl::Status lastSystemError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

}  // namespace voxelforge::server
