#include "server/log/postgres/schema.h"

#include <spdlog/spdlog.h>
#include <xxhash.h>

#include <array>

#include "server/log/postgres/url.h"

namespace voxelforge::server::postgres {
namespace {

constexpr std::array kTables = {
    R"(CREATE TABLE world (
         schema_version bigint NOT NULL,
         world_id bigint PRIMARY KEY,
         fingerprint bigint NOT NULL,
         snapshot bytea NOT NULL))",
    R"(CREATE TABLE head (
         id bigint PRIMARY KEY CHECK (id = 1),
         sequence bigint NOT NULL,
         chain bigint NOT NULL,
         erasures bigint NOT NULL))",
    R"(CREATE TABLE entries (
         sequence bigint PRIMARY KEY,
         time bigint NOT NULL,
         chain bigint NOT NULL,
         author bytea NOT NULL,
         request_id bytea NOT NULL,
         metadata bytea NOT NULL,
         text_check bigint NOT NULL,
         content bytea NOT NULL))",
    "CREATE UNIQUE INDEX requests ON entries (author, request_id) WHERE request_id <> ''",
    R"(CREATE VIEW linked_entries AS
         SELECT *, (SELECT chain FROM entries AS previous
                    WHERE previous.sequence = entries.sequence - 1) AS previous_chain
         FROM entries)",
    "CREATE TABLE erasures (number bigint PRIMARY KEY, sequence bigint NOT NULL)",
    "CREATE TABLE barriers (slot bigint PRIMARY KEY)"};

/// These add what version 1 lacks.
constexpr std::array kSecondVersion = {
    "CREATE INDEX authors ON entries (author, sequence)",
    "CREATE TABLE assets (hash bigint PRIMARY KEY, bytes bytea NOT NULL)",
    "CREATE TABLE revisions (sequence bigint PRIMARY KEY, fingerprint bigint NOT NULL)"};

/// Makes the lock on a schema's name unlikely to be one that another program uses.
constexpr std::uint64_t kLockSeed = 0x56784667;  // "VxFg"

/// The one row that a query gives.
absl::StatusOr<Result> queryRow(Connection& connection, Statement statement) {
  absl::StatusOr<std::vector<Result>> results = connection.run({std::move(statement)});
  if (!results.ok()) {
    return results.status();
  }
  if (!results->front().next()) {
    return absl::DataLossError("its world or head table is empty");
  }
  return std::move(results->front());
}

absl::Status checkFormat(Connection& connection, const Database& database) {
  const absl::StatusOr<Result> columns = queryRow(
      connection, {R"(SELECT count(*), bool_or(relname = 'world' AND attname = 'schema_version')
                      FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
                                        JOIN pg_attribute ON attrelid = pg_class.oid
                      WHERE nspname = $1)",
                   {Value::text(database.schema)}});
  if (!columns.ok()) {
    return columns.status();
  }
  if (columns->integer(0) == 0) {
    return holdsNoWorldError();
  }
  if (columns->integer(1) == 0) {
    return absl::FailedPreconditionError("it holds another program's tables");
  }
  const absl::StatusOr<Result> version = queryRow(connection, {"SELECT schema_version FROM world"});
  return version.ok() ? checkSchemaVersion(version->integer(0)) : version.status();
}

absl::StatusOr<bool> isOutdated(Connection& connection) {
  const absl::StatusOr<Result> version = queryRow(connection, {"SELECT schema_version FROM world"});
  if (!version.ok()) {
    return version.status();
  }
  return version->integer(0) < kSchemaVersion;
}

absl::Status addSecondVersion(Connection& connection) {
  return connection.run({{kSecondVersion[0]}, {kSecondVersion[1]}, {kSecondVersion[2]}}).status();
}

/// Uses a far longer timeout, since indexing a long log takes longer than other statements may.
absl::Status upgradeTables(Database database) {
  spdlog::info("upgrading the store to version {}", kSchemaVersion);
  database.timeout = std::chrono::hours(12);
  const absl::StatusOr<std::unique_ptr<Connection>> opened = connectForSetUp(database);
  // Another server may have done it while this one waited for the lock.
  const absl::StatusOr<bool> isOld = opened.ok() ? isOutdated(**opened) : opened.status();
  if (!isOld.value_or(false)) {
    return isOld.status();
  }
  // Servers of an older release wait for this lock, and then find that the version has changed.
  absl::Status status = (*opened)->run({{"SELECT FROM head FOR UPDATE"}}).status();
  if (status.ok()) {
    status = addSecondVersion(**opened);
  }
  const Statement raise{"UPDATE world SET schema_version = $1", {Value::bigint(kSchemaVersion)}};
  return status.ok() ? (*opened)->run({raise, {"COMMIT"}}).status() : status;
}

absl::Status checkFailover(Connection& connection, const Database& database) {
  if (database.allowsLossAtFailover || !Url::parse(database.url)->hasSeveralHosts) {
    return absl::OkStatus();
  }
  const absl::StatusOr<Result> hasStandby =
      queryRow(connection, {"SELECT current_setting('synchronous_standby_names') <> ''"});
  if (hasStandby.ok() && hasStandby->integer(0) == 0) {
    return absl::FailedPreconditionError(
        "the URL names several hosts, but the primary has no synchronous standby, so a failover "
        "would lose acknowledged edits. Set synchronous_standby_names, or give "
        "--allow-loss-at-failover");
  }
  return hasStandby.status();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> connectForSetUp(const Database& database) {
  absl::StatusOr<std::unique_ptr<Connection>> connection = Connection::open(database);
  if (!connection.ok()) {
    return connection;
  }
  const std::uint64_t key = XXH64(database.schema.data(), database.schema.size(), kLockSeed);
  const absl::Status status =
      (*connection)->begin({{"SELECT pg_advisory_xact_lock($1)", {Value::bigint(key)}}}).status();
  if (!status.ok()) {
    return locatedAt("waiting for another program to set it up", status);
  }
  return connection;
}

absl::StatusOr<StoredWorld> readWorld(Connection& connection, const Database& database) {
  const absl::Status format = checkFormat(connection, database);
  const absl::StatusOr<Result> world =
      format.ok() ? queryRow(connection, {"SELECT world_id, fingerprint, snapshot FROM world"})
                  : format;
  if (!world.ok()) {
    return world.status();
  }
  return StoredWorld{{world->integer(0), world->integer(1)}, world->bytes(2)};
}

/// Each asset has a query to itself, so that a large map cannot outlast the timeout.
absl::Status readAssetsAndRevisions(Connection& connection, StoreSource& source) {
  if (const absl::StatusOr<bool> isOld = isOutdated(connection); isOld.value_or(true)) {
    source.isOutdated = true;
    return isOld.status();
  }
  absl::StatusOr<std::vector<Result>> lists =
      connection.run({{"SELECT fingerprint FROM revisions"}, {"SELECT hash FROM assets"}});
  if (!lists.ok()) {
    return lists.status();
  }
  for (Result& revisions = (*lists)[0]; revisions.next();) {
    source.revisedFingerprints.push_back(revisions.integer(0));
  }
  for (Result& hashes = (*lists)[1]; hashes.next();) {
    absl::StatusOr<std::vector<Result>> rows = connection.run(
        {{"SELECT hash, bytes FROM assets WHERE hash = $1", {Value::bigint(hashes.integer(0))}}});
    if (absl::Status status = rows.ok() ? readAssets(rows->front(), source.world) : rows.status();
        !status.ok()) {
      return status;
    }
  }
  return checkAssets(source.world);
}

absl::StatusOr<core::LogCursor> readHead(Connection& connection) {
  const absl::StatusOr<Result> head = queryRow(connection, {"SELECT sequence, chain FROM head"});
  if (!head.ok()) {
    return head.status();
  }
  return core::LogCursor{head->integer(0), head->integer(1)};
}

absl::StatusOr<LogPage> readEach(Connection& connection, const RowDecoder& decoder,
                                 std::span<const std::uint64_t> sequences) {
  sequences = sequences.first(std::min(sequences.size(), kMaxPageEntries));
  // It stops at the row that fills a page, or soon after.
  absl::StatusOr<std::vector<Result>> results =
      connection.run({{R"(SELECT * FROM (
             SELECT found.*, place, sum(length(content)) OVER (ORDER BY place) - length(content) AS before
             FROM unnest($1) WITH ORDINALITY AS wanted (sequence, place), LATERAL (
               SELECT * FROM linked_entries WHERE sequence = wanted.sequence LIMIT 1) AS found
           ) AS page WHERE before < $2 ORDER BY place)",
                       {Value::column(sequences, std::identity()), Value::bigint(kMaxPageBytes)}}});
  if (!results.ok()) {
    return results.status();
  }
  return fillPage(sequences, [&](std::uint64_t sequence) {
    return decoder.decodeNext(results->front(), sequence);
  });
}

absl::Status createWorld(Connection& connection, const Database& database,
                         const StoredWorld& world) {
  // IF NOT EXISTS would ask for the right to make schemas even when this one is there.
  const absl::StatusOr<Result> schemas = queryRow(
      connection,
      {"SELECT count(*) FROM pg_namespace WHERE nspname = $1", {Value::text(database.schema)}});
  if (!schemas.ok()) {
    return schemas.status();
  }
  std::vector<Statement> statements;
  if (schemas->integer(0) == 0) {
    statements.push_back({"CREATE SCHEMA \"" + database.schema + '"'});
  }
  for (const char* table : kTables) {
    statements.push_back({table});
  }
  statements.push_back(
      {"INSERT INTO world VALUES ($1, $2, $3, $4)",
       {Value::bigint(kSchemaVersion), Value::bigint(world.identity.worldId),
        Value::bigint(world.identity.fingerprint), Value::bytea(world.snapshotJson)}});
  statements.push_back({"INSERT INTO head VALUES (1, 0, $1, 0)",
                        {Value::bigint(core::logStart(world.identity).chain)}});
  absl::Status status = connection.run(std::move(statements)).status();
  if (status.ok()) {
    status = addSecondVersion(connection);
  }
  for (const core::Asset& asset : world.assets) {
    if (status.ok()) {
      const Statement insert{
          "INSERT INTO assets VALUES ($1, $2)",
          {Value::bigint(asset.hash()), Value::bytea(std::string(asset.bytes()))}};
      status = connection.run({insert}).status();
    }
  }
  return status;
}

absl::StatusOr<core::WorldIdentity> prepareWorld(const Database& database,
                                                 const StoredWorld& world) {
  const absl::StatusOr<std::unique_ptr<Connection>> opened = connectForSetUp(database);
  if (!opened.ok()) {
    return opened.status();
  }
  Connection& connection = **opened;
  const absl::StatusOr<StoredWorld> stored = readWorld(connection, database);
  const bool isNew = absl::IsNotFound(stored.status());
  absl::Status status = stored.ok() ? checkTerrain(stored->identity, world.identity.fingerprint)
                        : isNew     ? createWorld(connection, database, world)
                                    : stored.status();
  if (status.ok()) {
    status = checkFailover(connection, database);
  }
  const absl::StatusOr<bool> isOld = status.ok() ? isOutdated(connection) : status;
  // Names, colours and streaming settings follow the world file.
  const Statement renew{"UPDATE world SET snapshot = $1 WHERE snapshot <> $1",
                        {Value::bytea(world.snapshotJson)}};
  status = isOld.ok() ? connection.run({renew, {"COMMIT"}}).status() : isOld.status();
  if (status.ok() && *isOld) {
    status = upgradeTables(database);
  }
  if (!status.ok()) {
    return status;
  }
  return isNew ? world.identity : stored->identity;
}

}  // namespace voxelforge::server::postgres
