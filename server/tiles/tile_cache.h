// The products of tiles, shared by every viewer and every search: encoded tiles, the patches
// between them, and what navigation builds.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "VoxelForgeCore/internal/lru_cache.h"
#include "VoxelForgeCore/tile_codec.h"
#include "VoxelForgeCore/world.h"
#include "server/base/monitor.h"
#include "server/tiles/encoded_tile.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

enum class ProductKind : std::uint8_t { mesh, surfacePoints, navigation };

struct ProductType {
  ProductKind kind{};
  /// Tells products of one kind apart. For navigation it is the agent's index in the world file.
  int variant{};

  friend auto operator<=>(const ProductType&, const ProductType&) = default;
};

/// Names something that is a pure function of a view and a tile's key.
struct ProductKey {
  ProductType type;
  core::TileKey tile;

  friend auto operator<=>(const ProductKey&, const ProductKey&) = default;
};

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

  Monitor& monitor() const { return monitor_; }

  /// Takes the next entry, before any view holds it. The cost depends on the number of cached tiles
  /// in its reach.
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

  /// A product other than a mesh, as it is at a published sequence. No edit outside `reach` may
  /// change it. `build` gives it by value, and its `bytes()` count toward the cap. If another
  /// thread is building it, this waits. Throws the StoreError of a build that failed.
  template <typename Builder>
  auto getProduct(std::uint64_t sequence, const ProductKey& key, const core::VoxelBox& reach,
                  const Builder& build) {
    using Product = const decltype(build());
    return std::static_pointer_cast<Product>(await(sequence, key, reach, [&] {
      const auto product = std::make_shared<Product>(build());
      return Built{product, product->bytes()};
    }));
  }

 private:
  static constexpr std::uint64_t kUnended = UINT64_MAX;

  /// Its key's kind decides its type.
  using SharedProduct = std::shared_ptr<const void>;
  using ProductReceiver = std::function<void(const absl::StatusOr<SharedProduct>&)>;

  struct Built {
    SharedProduct product;
    std::size_t bytes{};
  };

  /// A product that is being built, and who waits for it.
  struct Build {
    std::vector<ProductReceiver> receivers;
  };

  /// One state of a product, right from sequence `first` to `last`. It is built or has a build.
  struct Version {
    /// Only for a mesh.
    core::TileEncoding encoding{};
    core::VoxelBox reach;
    std::uint64_t first{};
    std::uint64_t last{};
    Built built;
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

  /// Finds, joins or builds the version that has the encoding and the reach of `wanted`.
  void obtain(std::uint64_t sequence, const ProductKey& key, Version wanted,
              const std::function<Built()>& build, ProductReceiver receiver);
  SharedProduct await(std::uint64_t sequence, const ProductKey& key, const core::VoxelBox& reach,
                      const std::function<Built()>& build);

  // These need the lock.
  Version* findVersion(std::uint64_t sequence, const ProductKey& key, core::TileEncoding encoding);
  void addVersion(std::uint64_t sequence, const ProductKey& key, Version version);
  /// With no product, it drops the version.
  void finishVersion(const ProductKey& key, const Build& build, const Built& built);
  SharedTile findBase(const ProductKey& key, std::uint64_t hash);
  std::shared_ptr<Patch> findOrAddPatch(Slot& slot, std::uint64_t baseHash, std::uint64_t hash);
  void endRuns(std::uint64_t sequence, const core::VoxelBox& reach, ProductType type, int lod,
               double margin);
  void updateCharge(const ProductKey& key);

  Monitor& monitor_;

  std::mutex mutex_;
  core::LruCache<ProductKey, Slot> slots_;
  /// For each type and LOD that has been cached, the furthest that a reach has passed `tileReach`.
  std::map<std::pair<ProductType, int>, double> margins_;
  /// The reaches of every entry after `forgottenSequence_`. With them, a tile that is built for a
  /// sequence a little behind the head can still have a run that extends to the head.
  std::deque<RecentReach> recent_;
  std::uint64_t forgottenSequence_;
};

}  // namespace voxelforge::server
