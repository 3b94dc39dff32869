// How far a SQLite store is known to have come, kept in a file beside it.
//
// SQLite takes a damaged frame of its write-ahead log for the end of that log, and an emptied file
// for a new database. Either way, what is left is sound but short, and only a record outside the
// database can tell.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <filesystem>
#include <optional>

#include "server/log/store.h"

namespace voxelforge::server::sqlite {

/// Follows the store's name, as SQLite's own `-wal` does.
inline constexpr const char* kMarkSuffix = "-head";

struct HighWaterMark {
  /// Empty if the store has none, as when an older release made it, or if the mark itself is
  /// damaged. Read it before the store, which a server may be extending.
  static std::optional<HighWaterMark> read(const std::filesystem::path& store);

  /// Returns once the mark is on disk. The store must have synced all that it covers.
  absl::Status write(const std::filesystem::path& store) const;

  /// DATA_LOSS, with the ways to recover, unless `found` has come at least as far.
  absl::Status checkReachedBy(const HighWaterMark& found, const std::filesystem::path& store) const;

  friend bool operator==(const HighWaterMark&, const HighWaterMark&) = default;

  std::uint64_t worldId{};
  std::uint64_t sequence{};
  std::uint64_t erasures{};
};

}  // namespace voxelforge::server::sqlite
