// The tiles to which a view stream may send patches.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "VoxelForgeCore/clipmap.h"

namespace VoxelForgeCore {

/// Holds a `Base` for each displayed tile and for the most recently removed ones, since players
/// often come back. Both ends of a stream keep one, so the sender knows what the receiver has
/// without asking. For one thread at a time.
template <typename Base>
class PatchBases {
 public:
  explicit PatchBases(std::size_t maxRemovedCount) : maxRemovedCount_(maxRemovedCount) {}

  /// Forgets a key, and gives its base if it had one.
  std::optional<Base> take(const TileKey& key) {
    auto node = entries_.extract(key);
    if (node.empty()) {
      return std::nullopt;
    }
    removed_.erase(node.mapped().removalNumber);
    return std::move(node.mapped().base);
  }

  /// The key is now displayed, with this base.
  void put(const TileKey& key, Base base) {
    take(key);
    entries_.emplace(key, Entry{std::move(base)});
  }

  /// The key has left the display. Past the limit, the one that left first is forgotten.
  void noteRemoved(const TileKey& key) {
    const auto entry = entries_.find(key);
    if (entry == entries_.end() || entry->second.removalNumber != 0) {
      return;
    }
    entry->second.removalNumber = ++removalCount_;
    removed_.emplace(removalCount_, key);
    if (removed_.size() > maxRemovedCount_) {
      entries_.erase(removed_.begin()->second);
      removed_.erase(removed_.begin());
    }
  }

 private:
  struct Entry {
    Base base;
    /// Its key in `removed_`, or 0 while it is displayed.
    std::uint64_t removalNumber{};
  };

  std::size_t maxRemovedCount_;
  std::map<TileKey, Entry> entries_;
  std::map<std::uint64_t, TileKey> removed_;
  std::uint64_t removalCount_ = 0;
};

}  // namespace VoxelForgeCore
