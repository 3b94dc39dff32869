#include "server/log/sqlite_schema.h"

#include <absl/strings/str_cat.h>

#include "VoxelForgeCore/tile.h"

namespace voxelforge::server {
namespace {

constexpr std::uint64_t kApplicationId = 0x56784667;  // "VxFg"
constexpr std::uint64_t kSchemaVersion = 1;

constexpr const char* kDurability = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;";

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
  CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
)";

/// Whether the file has no tables yet.
absl::StatusOr<bool> checkFormat(sqlite::Connection& connection) {
  sqlite::Query format = connection.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  if (!format.next()) {
    return format.status();
  }
  if (format.integer(2) == 0) {
    return true;
  }
  if (format.integer(0) != kApplicationId) {
    return absl::FailedPreconditionError("it holds another program's database");
  }
  if (format.integer(1) != kSchemaVersion) {
    return absl::FailedPreconditionError(absl::StrCat("its schema is version ", format.integer(1),
                                                      ", and this release reads only version ",
                                                      kSchemaVersion));
  }
  return false;
}

absl::Status createWorld(sqlite::Connection& connection, const core::WorldIdentity& identity,
                         const std::string& snapshotJson) {
  absl::Status status = connection.executeScript(
      absl::StrCat(kDurability, "BEGIN; PRAGMA application_id = ", kApplicationId,
                   "; PRAGMA user_version = ", kSchemaVersion, ";", kTables));
  if (status.ok()) {
    status = connection.execute("INSERT INTO world VALUES (?, ?, ?)", identity.worldId,
                                identity.fingerprint, snapshotJson);
  }
  return status.ok() ? connection.execute("COMMIT") : status;
}

absl::StatusOr<core::WorldIdentity> readIdentity(sqlite::Connection& connection) {
  sqlite::Query world = connection.query("SELECT world_id, fingerprint FROM world");
  if (!world.next()) {
    return world.status().ok() ? absl::DataLossError("its world table is empty") : world.status();
  }
  return core::WorldIdentity{world.integer(0), world.integer(1)};
}

}  // namespace

absl::StatusOr<core::WorldIdentity> prepareSchema(sqlite::Connection& connection,
                                                  const core::ResolvedWorldSnapshot& snapshot,
                                                  std::uint64_t newWorldId) {
  const absl::StatusOr<bool> isEmpty = checkFormat(connection);
  absl::Status status = isEmpty.status();
  if (status.ok() && *isEmpty) {
    status = createWorld(connection, {newWorldId, snapshot.fingerprint()}, snapshot.toJson());
  }
  if (!status.ok()) {
    return status;
  }

  absl::StatusOr<core::WorldIdentity> identity = readIdentity(connection);
  if (!identity.ok()) {
    return identity;
  }
  if (identity->fingerprint != snapshot.fingerprint()) {
    return absl::FailedPreconditionError(
        absl::StrCat("it was made from other terrain: its fingerprint is ",
                     core::formatHash(identity->fingerprint), " and this world's is ",
                     core::formatHash(snapshot.fingerprint()),
                     "; use the world file and seed that it was made from, or another directory"));
  }
  status = connection.executeScript(kDurability);
  // Names, colours and streaming settings follow the world file.
  status.Update(
      connection.execute("UPDATE world SET snapshot = ?1 WHERE snapshot != ?1", snapshot.toJson()));
  if (!status.ok()) {
    return status;
  }
  return identity;
}

}  // namespace voxelforge::server
