// What a server needs, besides the pages, in order to start from the middle of a log.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/paging.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// A checkpoint holds no author's name, only the sequences of entries that do, so erasing a name
/// never has to change it.
struct Checkpoint {
  /// Empty if the bytes are malformed.
  static std::optional<Checkpoint> decode(std::string_view bytes);
  std::string encode() const;

  /// Its sequence is 0 if nothing has been saved.
  core::LogCursor cursor;
  /// What the core needs in order to find its pages.
  std::string root;
  /// The entries that are still in force: assets, claims, bans and changes of routes.
  core::SequenceSet standing;
  /// The salts of the pseudonyms that bans have had.
  std::vector<std::string> salts;
  /// The bytes that `Periods::encode` gave.
  std::string periods;
};

/// A checkpoint whose root and pages are yet to be made.
struct PendingCheckpoint {
  Checkpoint checkpoint;
  core::HistoryCut history;
};

}  // namespace voxelforge::server
