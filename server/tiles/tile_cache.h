// Encoded tiles and the patches between them, shared by every viewer.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "VoxelForgeCore/internal/lru_cache.h"
#include "VoxelForgeCore/tile_codec.h"
#include "VoxelForgeCore/world.h"
#include "server/base/monitor.h"
#include "server/tiles/encoded_tile.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// Each cached tile records the run of sequences for which it is right, so readers at different
/// sequences share all that no edit between them touched. An edit does not remove a tile; it ends
/// the tile's run. Past the memory cap, the keys used least recently go, with their patches and
/// leased tiles. Thread-safe.
class TileCache {
 public:
  /// It gets an error if the store could not give the tile's history.
  using Receiver = std::function<void(const absl::StatusOr<SharedTile>&)>;

  /// `sequence` is the newest entry so far.
  TileCache(std::size_t capacityBytes, std::uint64_t sequence, Monitor& monitor);

  /// Takes the next entry, before any view holds it. The cost goes by the cached tiles in its
  /// reach.
  void noteEdit(std::uint64_t sequence, std::span<const core::VoxelBox> reaches);

  /// The tile as it is at a sequence, if it is ready; otherwise null.
  SharedTile find(std::uint64_t sequence, const core::TileKey& key, core::TileEncoding encoding);

  /// Gives `receiver` the tile with a valid key, building it on this thread if need be. If another
  /// thread is building it, this returns at once, and that thread calls `receiver`.
  void get(const core::WorldView& view, const core::TileKey& key, core::TileEncoding encoding,
           Receiver receiver);

  /// The patch to a COMPACT tile from the one with its key and `baseHash`. Gives `tile` itself if
  /// the cache has lost that base, or the patch is no smaller. The first caller builds the patch
  /// and others wait for it, which takes far less time than meshing.
  SharedTile patchOrWhole(const core::TileKey& key, std::uint64_t baseHash, const SharedTile& tile);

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

  struct Patch {
    std::uint64_t baseHash{};
    std::uint64_t hash{};
    std::once_flag isBuilt;
    /// Set once, with the lock. It stays null if the whole tile is no larger.
    SharedTile encoded;
  };

  struct Slot {
    /// Oldest first.
    std::vector<Version> versions;
    /// The tiles of dropped versions that a viewer still holds.
    std::vector<SharedTile> bases;
    /// Oldest first.
    std::vector<std::shared_ptr<Patch>> patches;
  };

  struct RecentReach {
    std::uint64_t sequence{};
    core::VoxelBox box;
  };

  // These need the lock.
  Version* findVersion(std::uint64_t sequence, const core::TileKey& key,
                       core::TileEncoding encoding);
  void addVersion(std::uint64_t sequence, const core::TileKey& key, Version version);
  /// With no tile, it drops the version.
  void finishVersion(const core::TileKey& key, const Build& build, const SharedTile& tile);
  SharedTile findBase(const core::TileKey& key, std::uint64_t hash);
  std::shared_ptr<Patch> findOrAddPatch(Slot& slot, std::uint64_t baseHash, std::uint64_t hash);
  void endRuns(std::uint64_t sequence, const core::VoxelBox& reach, int lod);
  void updateCharge(const core::TileKey& key);

  Monitor& monitor_;

  std::mutex mutex_;
  core::LruCache<core::TileKey, Slot> slots_;
  /// Of every entry after `forgottenSequence_`, so that the run of a tile that is asked for a
  /// little behind the head can still reach the head.
  std::deque<RecentReach> recent_;
  std::uint64_t forgottenSequence_;
};

}  // namespace voxelforge::server
