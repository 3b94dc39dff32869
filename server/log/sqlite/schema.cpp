#include "server/log/sqlite/schema.h"

#include <absl/strings/str_cat.h>

namespace voxelforge::server::sqlite {
namespace {

constexpr std::uint64_t kApplicationId = 0x56784667;  // "VxFg"

constexpr const char* kTables = R"(
  CREATE TABLE world (
    world_id INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    snapshot TEXT NOT NULL
  ) STRICT;
  CREATE TABLE entries (
    sequence INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    author TEXT NOT NULL,
    request_id TEXT NOT NULL,
    metadata TEXT NOT NULL,
    text_check INTEGER NOT NULL,
    content BLOB NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX requests ON entries (author, request_id) WHERE request_id != '';
  CREATE VIEW linked_entries AS
    SELECT entries.*, previous.chain AS previous_chain
    FROM entries LEFT JOIN entries AS previous ON previous.sequence = entries.sequence - 1;
  CREATE TABLE erasures (number INTEGER PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;
  CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
)";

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
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
}

}  // namespace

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

absl::Status createWorld(Connection& connection, const StoredWorld& world) {
  absl::Status status = connection.executeScript(
      absl::StrCat("PRAGMA synchronous = FULL; BEGIN; PRAGMA application_id = ", kApplicationId,
                   "; PRAGMA user_version = ", kSchemaVersion, ";", kTables));
  if (status.ok()) {
    status = connection.execute("INSERT INTO world VALUES (?, ?, ?)", world.identity.worldId,
                                world.identity.fingerprint, world.snapshotJson);
  }
  return status.ok() ? connection.execute("COMMIT") : status;
}

absl::Status prepareForServing(Connection& connection, const std::string& snapshotJson) {
  absl::Status status = useWriteAheadLog(connection);
  if (status.ok() && isOutdated(connection)) {
    status = connection.executeScript(absl::StrCat("PRAGMA user_version = ", kSchemaVersion));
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
