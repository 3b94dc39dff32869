// Encoded tiles, shared by every viewer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/tile_codec.h"
#include "VoxelForgeCore/world.h"
#include "server/metrics.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

struct EncodedTile {
  std::uint64_t hash{};
  /// Empty for a tile with no surface.
  std::string payload;
};

using SharedTile = std::shared_ptr<const EncodedTile>;

/// Each cached tile records the run of sequences for which it is right, so readers at different
/// sequences share all that no edit between them touched. An edit does not remove a tile; it ends
/// the tile's run. Past the memory cap, the keys used least recently go. Thread-safe.
class TileCache {
 public:
  using Receiver = std::function<void(SharedTile)>;

  /// `sequence` is the newest entry so far.
  TileCache(std::size_t capacityBytes, std::uint64_t sequence, Metrics& metrics);

  /// Takes the next entry, before any view holds it. The cost goes by the cached tiles in its
  /// reach.
  void noteEdit(std::uint64_t sequence, std::span<const core::EditBrush> brushes);

  /// The tile as it is at a sequence, if it is ready; otherwise null.
  SharedTile find(std::uint64_t sequence, const core::TileKey& key, core::TileEncoding encoding);

  /// Gives `receiver` the tile with a valid key, building it on this thread if need be. If another
  /// thread is building it, this returns at once, and that thread calls `receiver`.
  void get(const core::WorldView& view, const core::TileKey& key, core::TileEncoding encoding,
           Receiver receiver);

 private:
  static constexpr std::uint64_t kUnended = UINT64_MAX;

  /// A tile that is being built, and who waits for it.
  struct Build {
    std::vector<Receiver> receivers;
  };

  /// One state of a tile, right from sequence `first` to `last`. It has a tile or a build.
  struct Version {
    core::TileEncoding encoding{};
    std::uint64_t first{};
    std::uint64_t last{};
    SharedTile tile;
    std::shared_ptr<Build> build;
  };

  struct Slot {
    /// Oldest first.
    std::vector<Version> versions;
    std::list<core::TileKey>::iterator use;
    std::size_t bytes{};
  };

  struct RecentReach {
    std::uint64_t sequence{};
    core::VoxelBox box;
  };

  // These need the lock.
  Version* findVersion(std::uint64_t sequence, const core::TileKey& key,
                       core::TileEncoding encoding);
  void addVersion(std::uint64_t sequence, const core::TileKey& key, Version version);
  void finishVersion(const core::TileKey& key, const Build& build, const SharedTile& tile);
  void endRuns(std::uint64_t sequence, const core::VoxelBox& reach, int lod);
  void resize(Slot& slot);

  const std::size_t capacityBytes_;
  Metrics& metrics_;

  std::mutex mutex_;
  std::map<core::TileKey, Slot> slots_;
  /// Most recently used first.
  std::list<core::TileKey> uses_;
  std::size_t bytes_ = 0;
  /// Of every entry after `forgottenSequence_`, so that the run of a tile that is asked for a
  /// little behind the head can still reach the head.
  std::deque<RecentReach> recent_;
  std::uint64_t forgottenSequence_;
};

}  // namespace voxelforge::server
