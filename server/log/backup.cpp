#include "server/log/backup.h"

#include "VoxelForgeCore/tile.h"
#include "server/log/sqlite_store.h"
#include "server/log/store_file.h"

namespace voxelforge::server {
namespace {

namespace fs = std::filesystem;

using CreateStore = std::function<absl::Status(const StoredWorld&, const FillStore&)>;

/// The entry with its hash chain continued from `previous`. It differs from the original only when
/// it is copied into another world.
SharedEntry chainedTo(const core::LogCursor& previous, const core::LogEntry& entry) {
  return std::make_shared<const core::LogEntry>(core::nextEntry(
      previous, entry.request, entry.timeMicroseconds, entry.yields, entry.collapseYields));
}

/// Entries are only ever appended, so pages that are read up to one head are consistent without a
/// long transaction, which would hold the source back.
absl::StatusOr<StoreCopy> copy(const StoreSource& source, const std::string& sourceName,
                               std::uint64_t worldId, const CreateStore& create,
                               const CopyProgress& progress) {
  StoredWorld world = source.world;
  world.identity.worldId = worldId;
  const std::uint64_t last = source.head.sequence;
  core::LogCursor read = core::logStart(source.world.identity);
  core::LogCursor written = core::logStart(world.identity);
  absl::Status readStatus;
  absl::Status status = create(world, [&](LogBatch& batch) {
    while (read.sequence < last) {
      const absl::StatusOr<LogPage> page = readAfter(read, last, source.read);
      readStatus = page.status();
      if (!readStatus.ok()) {
        return readStatus;
      }
      for (const SharedEntry& entry : page->entries()) {
        const SharedEntry own = written == read ? entry : chainedTo(written, *entry);
        if (absl::Status appended = batch.append(own); !appended.ok()) {
          return appended;
        }
        read = cursorAfter(*entry);
        written = cursorAfter(*own);
      }
      progress(read.sequence, last);
    }
    return absl::OkStatus();
  });
  if (!status.ok()) {
    return readStatus.ok() ? status : locatedAt(sourceName, readStatus);
  }
  return StoreCopy{world.identity, written};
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
  return copy(*source, describeStore(location), source->world.identity.worldId, create, progress);
}

absl::StatusOr<StoreCopy> restore(const fs::path& file, const StoreLocation& location,
                                  RestoreAs identity, const CopyProgress& progress) {
  std::error_code error;
  const absl::StatusOr<StoreSource> source =
      fs::is_regular_file(file, error)
          ? readSqliteBackup(file)
          : absl::NotFoundError(error ? error.message()
                                      : "it is not a file; `backup` makes one from a store");
  if (!source.ok()) {
    return locatedAt(describeBackup(file), source.status());
  }
  const std::uint64_t worldId =
      identity == RestoreAs::newWorld ? randomWorldId() : source->world.identity.worldId;
  return copy(*source, describeBackup(file), worldId, std::bind_front(createStore, location),
              progress);
}

}  // namespace voxelforge::server
