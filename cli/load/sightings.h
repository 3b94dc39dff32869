// How long a dig takes to show at the players around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "cli/load/histogram.h"
#include "voxelforge/client/events.h"

namespace voxelforge::cli {

/// An accepted edit that changed the terrain.
struct Dig {
  int player{};
  std::uint64_t sequence{};
  /// The level-0 tile that holds its centre.
  VoxelForgeCore::TileKey key;
  Clock::time_point submitted;
};

/// The digs of one group of players, as their receipts came. Thread-safe.
class DigBoard {
 public:
  void post(const Dig& dig);
  /// All but the first `count`.
  std::vector<Dig> after(std::size_t count) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Dig> digs_;
};

/// Matches the meshes that one player receives with the others' digs. A mesh can arrive before its
/// digger has the receipt, so each side waits for the other. For one thread at a time.
class Sightings {
 public:
  Sightings(const DigBoard& board, int player) : board_(board), player_(player) {}

  void note(const client::TileGroup& group, Clock::time_point now);

  /// Adds the delay of each dig that is newly known to have shown. A dig counts only if the player
  /// already held its tile from before the dig.
  void match(Histogram& delays);

 private:
  struct Arrival {
    std::uint64_t sequence{};
    Clock::time_point time;
  };

  const DigBoard& board_;
  const int player_;
  std::size_t readCount_ = 0;
  std::vector<Dig> unmatched_;
  /// For each level-0 tile on display, its first mesh and then its last few.
  std::map<VoxelForgeCore::TileKey, std::deque<Arrival>> arrivals_;
};

}  // namespace voxelforge::cli
