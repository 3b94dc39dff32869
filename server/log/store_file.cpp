#include "server/log/store_file.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "server/log/files.h"
#include "server/log/sqlite/high_water_mark.h"
#include "server/log/sqlite_store.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

/// Removes the files that are kept beside a database.
void removeCompanions(const fs::path& file) {
  for (const char* suffix : {"-wal", "-shm", "-journal", sqlite::kMarkSuffix}) {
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
  // A journal that a deleted store left behind would be applied to this one.
  removeCompanions(file);
  removeDatabase(unfinished);
  // SQLite would make the file readable by all, and gives its companions the same mode.
  const int descriptor =
      ::open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kOwnerOnly);
  if (descriptor < 0) {
    return lastSystemError();
  }
  ::close(descriptor);
  const absl::Cleanup discard = [&] { removeDatabase(unfinished); };
  if (absl::Status status = writeSqliteStore(unfinished, world, fill); !status.ok()) {
    return status;
  }
  if (!addName(unfinished, file)) {
    return errno == EEXIST ? existsError() : lastSystemError();
  }
  return syncDirectory(fs::absolute(file).parent_path());
}

}  // namespace voxelforge::server
