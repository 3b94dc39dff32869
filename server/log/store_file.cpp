#include "server/log/store_file.h"

#include <absl/cleanup/cleanup.h>

#include "server/base/platform.h"
#include "server/log/sqlite/high_water_mark.h"
#include "server/log/sqlite/pages.h"
#include "server/log/sqlite_store.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

void removeFile(const fs::path& file) {
  if (std::error_code error; !fs::is_directory(fs::symlink_status(file, error))) {
    fs::remove(file, error);
  }
}

/// Removes the files that are kept beside a database.
void removeCompanions(const fs::path& file) {
  for (const char* suffix : {"-wal", "-shm", "-journal", sqlite::kMarkSuffix}) {
    removeFile(withSuffix(file, suffix));
  }
  sqlite::openPages(withSuffix(file, sqlite::kPagesSuffix))->clear().IgnoreError();
}

void removeDatabase(const fs::path& file) {
  removeFile(file);
  removeCompanions(file);
}

absl::Status existsError() { return absl::AlreadyExistsError("it already exists"); }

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
  if (absl::Status status = createFile(unfinished); !status.ok()) {
    return status;
  }
  const absl::Cleanup discard = [&] { removeDatabase(unfinished); };
  if (absl::Status status = writeSqliteStore(unfinished, world, fill); !status.ok()) {
    return status;
  }
  const absl::Status status = renameDurably(unfinished, file);
  return absl::IsAlreadyExists(status) ? existsError() : status;
}

}  // namespace voxelforge::server
