#include "server/log/data_directory.h"

#include "server/log/sqlite/high_water_mark.h"
#include "server/log/sqlite_store.h"
#include "server/log/store_file.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStoreName = "world.sqlite";
constexpr const char* kUnfinishedName = "unfinished.sqlite";

/// NOT_FOUND if there has never been a store. DATA_LOSS if the store is missing, but its
/// write-ahead log or its high-water mark is left.
absl::Status checkPresent(const fs::path& store) {
  std::error_code error;
  if (fs::exists(store, error) || error) {
    return absl::OkStatus();
  }
  for (const char* suffix : {sqlite::kMarkSuffix, "-wal"}) {
    if (const fs::path companion = withSuffix(store, suffix); fs::exists(companion, error)) {
      return absl::DataLossError(std::string(kStoreName) +
                                 " is missing, but a world was served here. Restore a backup; or, "
                                 "to start a new world, delete " +
                                 toUtf8(companion));
    }
  }
  return holdsNoWorldError();
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataDirectory>> DataDirectory::lock(const fs::path& path) {
  std::unique_ptr<DataDirectory> directory(new DataDirectory(path));
  if (const absl::Status status = directory->makeDirectories(); !status.ok()) {
    return directory->located(status);
  }
  absl::StatusOr<std::unique_ptr<DirectoryLock>> lock = tryLockDirectory(path);
  if (!lock.ok()) {
    return directory->located(lock.status());
  }
  if (*lock == nullptr) {
    return directory->located(
        absl::FailedPreconditionError("it is in use by another server or game"));
  }
  directory->lock_ = *std::move(lock);
  return directory;
}

DataDirectory::~DataDirectory() {
  for (const fs::path& path : made_) {
    if (std::error_code error; fs::is_directory(fs::symlink_status(path, error))) {
      fs::remove(path, error);  // Refuses one that holds anything.
    }
  }
}

absl::Status DataDirectory::makeDirectories() {
  std::error_code error;
  for (fs::path path = fs::absolute(path_, error);
       fs::status(path, error).type() == fs::file_type::not_found && path.has_relative_path();
       path = path.parent_path()) {
    made_.push_back(path);
  }
  fs::create_directories(path_, error);
  if (!error && !made_.empty()) {
    fs::permissions(path_, fs::perms::owner_all, error);
  }
  absl::Status status = error ? absl::UnavailableError(error.message()) : absl::OkStatus();
  for (const fs::path& path : made_) {
    status.Update(syncDirectory(path.parent_path()));
  }
  return status;
}

absl::StatusOr<std::unique_ptr<LogStore>> DataDirectory::openStore(
    const core::ResolvedWorldSnapshot& snapshot) {
  const fs::path file = path_ / kStoreName;
  absl::Status status = checkPresent(file);
  if (absl::IsNotFound(status)) {
    status =
        createStoreFile(file, path_ / kUnfinishedName, StoredWorld::from(snapshot, randomWorldId()),
                        [](LogBatch&) { return absl::OkStatus(); });
  }
  absl::StatusOr<std::unique_ptr<LogStore>> store =
      status.ok() ? openSqliteStore(file, snapshot) : status;
  if (!store.ok()) {
    return located(store.status());
  }
  return store;
}

absl::Status DataDirectory::createStore(const StoredWorld& world, const FillStore& fill) {
  const absl::Status status =
      createStoreFile(path_ / kStoreName, path_ / kUnfinishedName, world, fill);
  return located(absl::IsAlreadyExists(status) ? holdsWorldError() : status);
}

absl::StatusOr<StoreSource> DataDirectory::readStore(const fs::path& path) {
  const absl::Status status = checkPresent(path / kStoreName);
  absl::StatusOr<StoreSource> source = status.ok() ? readSqliteStore(path / kStoreName) : status;
  if (!source.ok()) {
    return locatedAt(describe(path), source.status());
  }
  return source;
}

std::string DataDirectory::describe(const fs::path& path) {
  return "data directory " + toUtf8(path);
}

absl::Status DataDirectory::located(const absl::Status& status) const {
  return locatedAt(describe(path_), status);
}

}  // namespace voxelforge::server
