// The tables of a SQLite store, and the world that they belong to.
#pragma once

#include <absl/status/statusor.h>

#include "server/log/sqlite/connection.h"
#include "server/log/stored_world.h"

namespace voxelforge::server::sqlite {

/// NOT_FOUND for an empty file. Refuses one that is not a store, or is from a newer release.
absl::StatusOr<StoredWorld> readWorld(Connection& connection);

absl::StatusOr<StoreState> readState(Connection& connection, const RowDecoder& decoder);

/// Makes the tables in an empty file.
absl::Status createWorld(Connection& connection, const StoredWorld& world);

/// Readies a connection for serving, and gives the identity of the world in its file. An empty file
/// becomes `world`. One that was made from other terrain is refused, and left as it is.
absl::StatusOr<core::WorldIdentity> prepareWorld(Connection& connection, const StoredWorld& world);

}  // namespace voxelforge::server::sqlite
