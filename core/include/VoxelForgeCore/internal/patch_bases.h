// The tiles to which a view stream may send patches.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "VoxelForgeCore/clipmap.h"
#include "VoxelForgeCore/internal/lru_cache.h"

namespace VoxelForgeCore {

/// Holds a `Base` for each displayed tile and for the most recently removed ones, since players
/// often come back. Both ends of a stream keep one, so the sender knows what the receiver has
/// without asking. For one thread at a time.
template <typename Base>
class PatchBases {
 public:
  explicit PatchBases(std::size_t maxRemovedCount) : removed_(maxRemovedCount) {}

  /// Forgets a key, and gives its base if it had one.
  std::optional<Base> take(const TileKey& key) {
    if (auto node = displayed_.extract(key)) {
      return std::move(node.mapped());
    }
    return removed_.take(key);
  }

  /// The key is now displayed, with this base.
  void put(const TileKey& key, Base base) {
    removed_.take(key);
    displayed_.insert_or_assign(key, std::move(base));
  }

  /// The key has left the display. Past the limit, the one that left first is forgotten.
  void noteRemoved(const TileKey& key) {
    if (auto node = displayed_.extract(key)) {
      removed_.findOrAdd(key) = std::move(node.mapped());
      removed_.setCharge(key, 1);
    }
  }

 private:
  std::map<TileKey, Base> displayed_;
  LruCache<TileKey, Base> removed_;
};

}  // namespace VoxelForgeCore
