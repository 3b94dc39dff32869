// The tables of a world in PostgreSQL.
#pragma once

#include <absl/status/statusor.h>

#include "server/log/postgres/connection.h"
#include "server/log/stored_world.h"

namespace voxelforge::server::postgres {

/// A connection in a transaction that has the sole right to set the schema up.
absl::StatusOr<std::unique_ptr<Connection>> connectForSetUp(const Database& database);

/// NOT_FOUND for a schema that is missing or empty. Refuses one that holds other tables, or is from
/// a newer release. Leaves out the assets.
absl::StatusOr<StoredWorld> readWorld(Connection& connection, const Database& database);
absl::Status readAssetsAndRevisions(Connection& connection, StoreSource& source);

/// What the head row says, whether or not it is replicated.
absl::StatusOr<core::LogCursor> readHead(Connection& connection);

/// Makes the tables in that transaction, and the schema if it is missing.
absl::Status createWorld(Connection& connection, const Database& database,
                         const StoredWorld& world);

/// Readies a schema for serving, and gives the identity of its world. One that has none becomes
/// `world`. One that was made from other terrain, or could lose edits at a failover, is refused and
/// left as it is.
absl::StatusOr<core::WorldIdentity> prepareWorld(const Database& database,
                                                 const StoredWorld& world);

absl::StatusOr<LogPage> readEach(Connection& connection, const RowDecoder& decoder,
                                 std::span<const std::uint64_t> sequences);

}  // namespace voxelforge::server::postgres
