// The tables of a SQLite store, and the world that they belong to.
#pragma once

#include <absl/status/statusor.h>

#include "server/log/sqlite/connection.h"
#include "server/log/stored_world.h"

namespace voxelforge::server::sqlite {

/// Refuses a file that is not a store, or is from a newer release.
absl::StatusOr<StoredWorld> readWorld(Connection& connection);

absl::StatusOr<StoreState> readState(Connection& connection, const RowDecoder& decoder);

/// Makes the tables in an empty file.
absl::Status createWorld(Connection& connection, const StoredWorld& world);

/// Readies a connection for serving, and brings its store up to date with this release and with
/// the world file.
absl::Status prepareForServing(Connection& connection, const std::string& snapshotJson);

/// Reads the whole file, to find damage that hides rows instead of changing them.
absl::Status checkPages(Connection& connection);

}  // namespace voxelforge::server::sqlite
