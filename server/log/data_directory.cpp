#include "server/log/data_directory.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "server/log/sqlite_store.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStoreName = "world.sqlite";
constexpr const char* kUnfinishedName = "unfinished.sqlite";

void removeDatabase(const fs::path& file) {
  for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
    std::error_code ignored;
    fs::remove(file.string() + suffix, ignored);
  }
}

absl::Status lastSystemError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

/// Makes the names in a directory survive a power cut.
absl::Status syncDirectory(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return lastSystemError();
  }
  const absl::Cleanup close = [descriptor] { ::close(descriptor); };
  return ::fsync(descriptor) == 0 ? absl::OkStatus() : lastSystemError();
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataDirectory>> DataDirectory::lock(const fs::path& path) {
  std::unique_ptr<DataDirectory> directory(new DataDirectory(path));
  if (const absl::Status status = directory->makeDirectories(); !status.ok()) {
    return directory->located(status);
  }
  directory->descriptor_ = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory->descriptor_ < 0 || ::flock(directory->descriptor_, LOCK_EX | LOCK_NB) != 0) {
    const absl::Status cause = errno == EWOULDBLOCK
                                   ? absl::FailedPreconditionError("it is in use by another server")
                                   : lastSystemError();
    return directory->located(cause);
  }
  return directory;
}

DataDirectory::~DataDirectory() {
  for (const fs::path& path : made_) {
    ::rmdir(path.c_str());  // Refuses one that holds anything.
  }
  if (descriptor_ >= 0) {
    ::close(descriptor_);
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
  absl::Status status = error ? absl::UnavailableError(error.message()) : absl::OkStatus();
  for (const fs::path& path : made_) {
    status.Update(syncDirectory(path.parent_path()));
  }
  return status;
}

absl::StatusOr<std::unique_ptr<LogStore>> DataDirectory::openStore(
    const core::ResolvedWorldSnapshot& snapshot) {
  absl::StatusOr<std::unique_ptr<LogStore>> store =
      openSqliteStore(path_ / kStoreName, snapshot, randomWorldId());
  if (!store.ok()) {
    return located(store.status());
  }
  return store;
}

absl::Status DataDirectory::createStore(const core::ResolvedWorldSnapshot& snapshot,
                                        std::uint64_t worldId,
                                        const std::function<absl::Status(LogStore&)>& fill) {
  std::error_code error;
  if (fs::exists(path_ / kStoreName, error)) {
    return located(absl::AlreadyExistsError("it already holds a world"));
  }
  const fs::path unfinished = path_ / kUnfinishedName;
  removeDatabase(unfinished);
  const absl::Cleanup discard = [&] { removeDatabase(unfinished); };

  absl::StatusOr<std::unique_ptr<LogStore>> store = openSqliteStore(unfinished, snapshot, worldId);
  if (const absl::Status status = store.ok() ? fill(**store) : store.status(); !status.ok()) {
    return located(status);
  }
  // Closing moves the write-ahead log into the file and deletes it, unless the disk is full.
  store->reset();
  if (fs::exists(unfinished.string() + "-wal", error)) {
    return located(absl::UnavailableError("SQLite could not finish writing the store"));
  }
  // A write-ahead log that a deleted store left behind would be applied to this one.
  removeDatabase(path_ / kStoreName);
  fs::rename(unfinished, path_ / kStoreName, error);
  return located(error ? absl::UnavailableError(error.message()) : syncDirectory(path_));
}

absl::Status DataDirectory::located(const absl::Status& status) const {
  return {status.code(), absl::StrCat("data directory ", path_.string(), ": ", status.message())};
}

}  // namespace voxelforge::server
