// What a server needs, besides the pages, in order to start from the middle of a log.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/log/store.h"

namespace voxelforge::server {

/// It holds no name: it points to the entries that do, so forgetting never has to change it.
struct Checkpoint {
  static Checkpoint decode(std::string_view bytes);
  std::string encode() const;

  /// Its sequence is 0 if nothing has been saved.
  core::LogCursor cursor;
  /// Of the core's pages.
  std::string root;
  /// The entries that are still in force: assets, claims, bans and changes of routes.
  core::SequenceSet standing;
  /// Of the pseudonyms that bans have had.
  std::vector<std::string> salts;
  /// As `Periods::encode` gave them.
  std::string periods;
};

/// A checkpoint whose root and pages are yet to be made.
struct PendingCheckpoint {
  Checkpoint checkpoint;
  core::HistoryCut history;
};

}  // namespace voxelforge::server
