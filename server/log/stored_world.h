// The world that a lasting store belongs to, and what such stores have in common on opening.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "VoxelForgeCore/snapshot.h"
#include "server/log/sql_rows.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// The version of the tables and of the bytes in a row, in SQLite and PostgreSQL alike.
/// docs/formats.md says when it must rise. Serving an older store upgrades it to this version.
inline constexpr std::uint64_t kSchemaVersion = 2;

struct StoredWorld {
  static StoredWorld from(const core::ResolvedWorldSnapshot& snapshot, std::uint64_t worldId);

  core::WorldIdentity identity;
  /// The resolved world file that the log starts from, and its assets in order of hash.
  std::string snapshotJson;
  std::vector<core::Asset> assets;
};

/// A store that was opened with no world file, in order to copy it.
struct StoreSource {
  StoredWorld world;
  /// The head when the store was opened. A copy need not wait until a standby has it.
  core::LogCursor head;
  /// As `LogStore::read`, but for one thread at a time.
  std::function<absl::StatusOr<LogPage>(std::uint64_t after, std::uint64_t last)> read;
  /// The fingerprint of every revision in the log, active or not.
  std::vector<std::uint64_t> revisedFingerprints;
  ReadEach readEach;
  /// Only for reading.
  std::shared_ptr<PageStore> pages;
  /// Whether its version is older than `kSchemaVersion`.
  bool isOutdated = false;
};

/// Reads the rows of (hash, bytes) that a store keeps for its first world file.
absl::Status readAssets(SqlRows& rows, StoredWorld& world);
/// DATA_LOSS unless the world has every asset that its file names.
absl::Status checkAssets(const StoredWorld& world);

/// Appends the first entries of a new store. The store commits them, and appears only then: if
/// this fails or throws, nothing is left.
using FillStore = std::function<absl::Status(LogBatch&)>;

// Each of these refusals is FAILED_PRECONDITION.
absl::Status checkSchemaVersion(std::uint64_t version);
absl::Status checkTerrain(const core::WorldIdentity& stored, std::uint64_t fingerprint);

absl::Status holdsNoWorldError();
absl::Status holdsWorldError();

/// For operators: puts a place before an error, and shows its detail.
absl::Status locatedAt(const std::string& place, const absl::Status& status);

}  // namespace voxelforge::server
