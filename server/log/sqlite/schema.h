// The tables of a SQLite store, and the world that they belong to.
#pragma once

#include <absl/status/statusor.h>

#include "server/log/sqlite/connection.h"
#include "server/log/stored_world.h"

namespace voxelforge::server::sqlite {

/// What follows the name in the `CREATE TABLE` of `entries`.
inline constexpr const char* kEntryColumns = R"((
    sequence INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    author TEXT NOT NULL,
    request_id TEXT NOT NULL,
    metadata TEXT NOT NULL,
    text_check INTEGER NOT NULL,
    content BLOB NOT NULL
  ) STRICT;
)";
inline constexpr const char* kLinkedEntries = R"(
  CREATE VIEW linked_entries AS
    SELECT entries.*, previous.chain AS previous_chain
    FROM entries LEFT JOIN entries AS previous ON previous.sequence = entries.sequence - 1;
)";

/// The statement that indexes a table of entries by author. An index cannot be renamed with its
/// table, so each gets a name of its own.
std::string createAuthorIndex(const char* table);

/// What `request_keys` holds. Statements that write can call it as `request_key`.
std::uint64_t requestKey(std::string_view author, std::string_view requestId);

/// Leaves out the assets. Refuses a file that is not a store, or is from a newer release.
absl::StatusOr<StoredWorld> readWorld(Connection& connection);
absl::Status readAssetsAndRevisions(Connection& connection, StoreSource& source);

absl::StatusOr<StoreState> readState(Connection& connection, const RowDecoder& decoder);

absl::StatusOr<LogPage> readEach(Connection& connection, const RowDecoder& decoder,
                                 std::span<const std::uint64_t> sequences);

/// Makes the tables in an empty file.
absl::Status createWorld(Connection& connection, const StoredWorld& world);

/// Readies a connection for serving, and brings its store up to date with this release and with
/// the world file.
absl::Status prepareForServing(Connection& connection, const std::string& snapshotJson);

/// Reads the whole file, to find damage that hides rows instead of changing them.
absl::Status checkPages(Connection& connection);

}  // namespace voxelforge::server::sqlite
