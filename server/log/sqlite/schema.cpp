#include "server/log/sqlite/schema.h"

#include <absl/strings/str_cat.h>

#include "VoxelForgeCore/tile.h"
#include "server/base/hmac.h"

namespace voxelforge::server::sqlite {
namespace {

constexpr std::uint64_t kApplicationId = 0x56784667;  // "VxFg"

constexpr const char* kTables = R"(
  CREATE TABLE world (
    world_id INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    snapshot TEXT NOT NULL
  ) STRICT;
  CREATE TABLE erasures (number INTEGER PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;
  CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
)";

/// A table of hashed request keys, which are shorter than an index's keys and hold no author's
/// name.
constexpr const char* kRequestKeys = R"(
  CREATE TABLE request_keys (
    key INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    PRIMARY KEY (key, sequence)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO request_keys
    SELECT request_key(author, request_id), sequence FROM entries WHERE request_id != '' ORDER BY 1;
)";

constexpr const char* kRevisionTables = R"(
  CREATE TABLE assets (hash INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE revisions (sequence INTEGER PRIMARY KEY, fingerprint INTEGER NOT NULL) STRICT;
)";

absl::Status prepareForWriting(Connection& connection) {
  const absl::Status status = connection.defineFunction("request_key", requestKey);
  return status.ok()
             ? connection.executeScript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
             : status;
}

absl::Status checkFormat(Connection& connection) {
  Query format = connection.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  if (!format.next()) {
    return format.status();
  }
  if (format.integer(2) == 0) {
    return absl::DataLossError("the store is empty");
  }
  if (format.integer(0) != kApplicationId) {
    return absl::FailedPreconditionError("it holds another program's database");
  }
  return checkSchemaVersion(format.integer(1));
}

bool isOutdated(Connection& connection) {
  Query version = connection.query("PRAGMA user_version");
  return !version.next() || version.integer(0) < kSchemaVersion;
}

absl::Status useWriteAheadLog(Connection& connection) {
  // A long read, such as another program's, makes the log grow. Without a limit it never shrinks.
  return connection.executeScript(
      "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216");
}

}  // namespace

std::string createAuthorIndex(const char* table) {
  return absl::StrCat("CREATE INDEX authors_", core::formatHash(randomWorldId()), " ON ", table,
                      " (author);");
}

/// Players choose their ids, so the hash must be one for which they cannot make many collide.
std::uint64_t requestKey(std::string_view author, std::string_view requestId) {
  std::uint64_t key = 0;
  for (const char byte : hmacSha256(std::string(author), std::string(requestId)).substr(0, 8)) {
    key = key << 8 | static_cast<std::uint8_t>(byte);
  }
  return key;
}

absl::StatusOr<StoredWorld> readWorld(Connection& connection) {
  if (absl::Status status = checkFormat(connection); !status.ok()) {
    return status;
  }
  Query world = connection.query("SELECT world_id, fingerprint, snapshot FROM world");
  if (!world.next()) {
    return world.status().ok() ? absl::DataLossError("its world table is empty") : world.status();
  }
  return StoredWorld{{world.integer(0), world.integer(1)}, world.bytes(2)};
}

absl::Status readAssetsAndRevisions(Connection& connection, StoreSource& source) {
  source.isOutdated = isOutdated(connection);
  if (source.isOutdated) {
    return absl::OkStatus();
  }
  Query revisions = connection.query("SELECT fingerprint FROM revisions");
  while (revisions.next()) {
    source.revisedFingerprints.push_back(revisions.integer(0));
  }
  Query assets = connection.query("SELECT hash, bytes FROM assets");
  absl::Status status = revisions.status();
  status.Update(readAssets(assets, source.world));
  status.Update(checkAssets(source.world));
  return status;
}

absl::StatusOr<StoreState> readState(Connection& connection, const RowDecoder& decoder) {
  Query last = connection.query(
      "SELECT sequence, chain, (SELECT coalesce(max(number), 0) FROM erasures) "
      "FROM entries ORDER BY sequence DESC LIMIT 1");
  if (last.next()) {
    return StoreState{{last.integer(0), last.integer(1)}, last.integer(2)};
  }
  if (!last.status().ok()) {
    return last.status();
  }
  return StoreState{decoder.start()};
}

absl::StatusOr<LogPage> readEach(Connection& connection, const RowDecoder& decoder,
                                 std::span<const std::uint64_t> sequences) {
  // Keeping one statement open lets the queries below share its read lock, instead of each taking
  // its own.
  Query holder = connection.query("SELECT 1 FROM world");
  holder.next();
  return fillPage(sequences, [&](std::uint64_t sequence) {
    Query row = connection.query("SELECT * FROM linked_entries WHERE sequence = ?", sequence);
    return decoder.decodeNext(row, sequence);
  });
}

absl::Status createWorld(Connection& connection, const StoredWorld& world) {
  absl::Status status = prepareForWriting(connection);
  if (status.ok()) {
    status = connection.executeScript(absl::StrCat(
        "BEGIN; PRAGMA application_id = ", kApplicationId,
        "; PRAGMA user_version = ", kSchemaVersion, "; CREATE TABLE entries ", kEntryColumns,
        kLinkedEntries, kRequestKeys, kTables, kRevisionTables, createAuthorIndex("entries")));
  }
  if (status.ok()) {
    status = connection.execute("INSERT INTO world VALUES (?, ?, ?)", world.identity.worldId,
                                world.identity.fingerprint, world.snapshotJson);
  }
  for (const core::Asset& asset : world.assets) {
    if (status.ok()) {
      status =
          connection.execute("INSERT INTO assets VALUES (?, ?)", asset.hash(), Blob{asset.bytes()});
    }
  }
  return status.ok() ? connection.execute("COMMIT") : status;
}

absl::Status prepareForServing(Connection& connection, const std::string& snapshotJson) {
  absl::Status status = prepareForWriting(connection);
  if (status.ok()) {
    status = useWriteAheadLog(connection);
  }
  if (status.ok() && isOutdated(connection)) {
    status = connection.executeTransaction(
        absl::StrCat("DROP INDEX requests;", kRequestKeys, kRevisionTables,
                     createAuthorIndex("entries"), "PRAGMA user_version = ", kSchemaVersion));
  }
  // Names, colours and streaming settings follow the world file.
  return status.ok() ? connection.execute("UPDATE world SET snapshot = ?1 WHERE snapshot != ?1",
                                          snapshotJson)
                     : status;
}

absl::Status checkPages(Connection& connection) {
  Query check = connection.query("PRAGMA quick_check(1)");
  if (check.next() && check.bytes(0) != "ok") {
    return absl::DataLossError("SQLite finds it damaged: " + check.bytes(0));
  }
  return check.status();
}

}  // namespace voxelforge::server::sqlite
