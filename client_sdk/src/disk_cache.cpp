#include "disk_cache.h"

#include <system_error>
#include <utility>

#include "server/log/sqlite/connection.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using Database = server::sqlite::Connection;

/// Opening may fail while another process makes the file, and for good on a read-only disk.
constexpr int kMaxFailedOpens = 8;

/// A game should not wait long for another process's lock, nor for a sync to disk. The price is
/// that a crash may lose the cache.
constexpr const char* kCacheSchema = R"(
  PRAGMA auto_vacuum = FULL;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  PRAGMA wal_autocheckpoint = 128;
  PRAGMA journal_size_limit = 1048576;
  CREATE TABLE IF NOT EXISTS entries (
    world INTEGER, kind INTEGER, lod INTEGER, x INTEGER, y INTEGER, z INTEGER,
    hash INTEGER, used INTEGER, bytes BLOB, PRIMARY KEY (world, kind, lod, x, y, z));
  CREATE INDEX IF NOT EXISTS entries_by_use ON entries (used);
  PRAGMA busy_timeout = 100;)";

/// Runs a statement whose first six parameters name an entry.
template <typename... Values>
server::sqlite::Query queryEntry(Database& database, const char* sql, const DiskCache::Shelf& shelf,
                                 const TileKey& key, const Values&... values) {
  const auto number = [](auto value) { return static_cast<std::uint64_t>(value); };
  return database.query(sql, shelf.worldId, number(shelf.kind), number(key.lod),
                        number(key.coordinate.x), number(key.coordinate.y),
                        number(key.coordinate.z), values...);
}

absl::Status runToEnd(server::sqlite::Query query) {
  while (query.next()) {
  }
  return query.status();
}

std::uint64_t usedBytesOf(Database& database) {
  auto size = database.query(
      "SELECT (page_count - freelist_count) * page_size "
      "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
  return size.next() ? size.integer(0) : 0;
}

absl::Status evictDownTo(Database& database, std::uint64_t maxBytes) {
  absl::Status status;
  for (bool hasEvicted = true; hasEvicted && usedBytesOf(database) > maxBytes;) {
    status = database.execute(
        "DELETE FROM entries WHERE rowid = (SELECT rowid FROM entries ORDER BY used LIMIT 1)");
    hasEvicted = status.ok() && database.changedRowCount() > 0;
  }
  return status;
}

}  // namespace

DiskCache::DiskCache(std::filesystem::path directory, std::uint64_t maxBytes)
    : directory_(std::move(directory)), maxBytes_(maxBytes) {}

DiskCache::~DiskCache() = default;

template <typename Work>
void DiskCache::use(const Work& work) {
  const std::lock_guard lock(mutex_);
  if (directory_.empty() || failedOpenCount_ == kMaxFailedOpens) {
    return;
  }
  absl::Status status;
  if (!database_) {
    std::error_code ignored;
    std::filesystem::create_directories(directory_, ignored);
    absl::StatusOr<Database> opened = Database::open(directory_ / kFileName);
    status = opened.ok() ? opened->executeScript(kCacheSchema) : opened.status();
    if (status.ok()) {
      database_ = std::make_unique<Database>(*std::move(opened));
    } else {
      ++failedOpenCount_;
    }
  }
  if (database_) {
    status = work(*database_);
  }
  if (absl::IsDataLoss(status)) {
    removeFiles();
  }
}

void DiskCache::removeFiles() {
  database_.reset();
  for (const char* suffix : {"", "-wal", "-shm"}) {
    std::error_code ignored;
    std::filesystem::remove(directory_ / (std::string(kFileName) + suffix), ignored);
  }
}

std::optional<DiskCache::Entry> DiskCache::find(const Shelf& shelf, const TileKey& key) {
  std::optional<Entry> entry;
  use([&](Database& database) {
    {
      auto row = queryEntry(database,
                            "SELECT hash, bytes FROM entries "
                            "WHERE (world, kind, lod, x, y, z) = (?, ?, ?, ?, ?, ?)",
                            shelf, key);
      if (!row.next()) {
        return row.status();
      }
      entry = {row.integer(0), row.bytes(1)};
    }
    return runToEnd(queryEntry(database,
                               "UPDATE entries SET used = (SELECT max(used) + 1 FROM entries) "
                               "WHERE (world, kind, lod, x, y, z) = (?, ?, ?, ?, ?, ?)",
                               shelf, key));
  });
  return entry;
}

std::vector<HeldTile> DiskCache::list(const Shelf& shelf, std::size_t most) {
  std::vector<HeldTile> tiles;
  use([&](Database& database) {
    auto rows = database.query(
        "SELECT x, y, z, lod, hash FROM entries WHERE world = ? AND kind = ? "
        "ORDER BY used DESC LIMIT ?",
        shelf.worldId, static_cast<std::uint64_t>(shelf.kind), std::uint64_t{most});
    const auto at = [&](int column) { return static_cast<std::int32_t>(rows.integer(column)); };
    while (rows.next()) {
      tiles.push_back({{{at(0), at(1), at(2)}, at(3)}, rows.integer(4)});
    }
    return rows.status();
  });
  return tiles;
}

void DiskCache::keep(const Shelf& shelf, const TileKey& key, std::uint64_t hash,
                     std::string_view bytes) {
  use([&](Database& database) {
    if (absl::Status status = database.execute("BEGIN IMMEDIATE"); !status.ok()) {
      return status;
    }
    absl::Status status = runToEnd(
        queryEntry(database,
                   "INSERT OR REPLACE INTO entries VALUES "
                   "(?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(used), 0) + 1 FROM entries), ?)",
                   shelf, key, hash, server::sqlite::Blob{bytes}));
    status.Update(evictDownTo(database, maxBytes_));
    if (status.ok()) {
      status = database.execute("COMMIT");
    }
    if (database.isInTransaction()) {
      status.Update(database.execute("ROLLBACK"));
    }
    return status;
  });
}

}  // namespace voxelforge::client
