#include "server/log/backup.h"

#include "VoxelForgeCore/tile.h"
#include "server/log/sqlite_store.h"
#include "server/log/store_file.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

using CreateStore = std::function<absl::Status(const StoredWorld&, const FillStore&)>;

/// Entries are only ever added, so pages up to one head agree with each other, and no long
/// transaction has to hold the source back.
absl::StatusOr<StoreCopy> copy(const StoreSource& source, const std::string& sourceName,
                               const CreateStore& create, const CopyProgress& progress) {
  const core::LogCursor head = source.head;
  absl::Status readStatus;
  absl::Status status = create(source.world, [&](LogBatch& batch) {
    for (core::LogCursor cursor = batch.head(); cursor.sequence < head.sequence;) {
      const absl::StatusOr<LogPage> page = source.read(cursor.sequence, head.sequence);
      readStatus = page.status();
      // The source has checked the page against its own rows, but not against the last page.
      if (std::string error;
          page.ok() && !core::verifyEntry(cursor, *page->entries().front(), error)) {
        readStatus = damagedEntry(cursor.sequence + 1, error);
      }
      if (!readStatus.ok()) {
        return readStatus;
      }
      for (const SharedEntry& entry : page->entries()) {
        if (absl::Status appended = batch.append(entry); !appended.ok()) {
          return appended;
        }
      }
      cursor = cursorAfter(*page->entries().back());
      progress(cursor.sequence, head.sequence);
    }
    return absl::OkStatus();
  });
  if (!status.ok()) {
    return readStatus.ok() ? status : locatedAt(sourceName, readStatus);
  }
  return StoreCopy{source.world.identity, head};
}

std::string describeBackup(const fs::path& file) { return "backup " + file.string(); }

}  // namespace

absl::StatusOr<StoreCopy> backUp(const StoreLocation& location, const fs::path& file,
                                 const CopyProgress& progress) {
  const absl::StatusOr<StoreSource> source = readStore(location);
  if (!source.ok()) {
    return source.status();
  }
  const auto create = [&](const StoredWorld& world, const FillStore& fill) {
    const std::string unfinished =
        file.string() + ".unfinished-" + core::formatHash(randomWorldId());
    return locatedAt(describeBackup(file), createStoreFile(file, unfinished, world, fill));
  };
  return copy(*source, describeStore(location), create, progress);
}

absl::StatusOr<StoreCopy> restore(const fs::path& file, const StoreLocation& location,
                                  const CopyProgress& progress) {
  std::error_code error;
  const absl::StatusOr<StoreSource> source =
      fs::is_regular_file(file, error)
          ? readSqliteStore(file)
          : absl::NotFoundError(error ? error.message()
                                      : "it is not a file; `backup` makes one from a store");
  if (!source.ok()) {
    return locatedAt(describeBackup(file), source.status());
  }
  return copy(*source, describeBackup(file), std::bind_front(createStore, location), progress);
}

}  // namespace voxelforge::server
