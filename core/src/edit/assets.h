// The assets that a world's log has added.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/asset.h"
#include "asset/stamp_grid.h"

namespace VoxelForgeCore::detail {

/// Only grows. Thread-safe.
class Assets {
 public:
  struct Entry {
    Asset asset;
    /// Null unless the asset is a stamp.
    std::shared_ptr<const StampGrid> grid;
    std::uint64_t sequence{};
  };

  /// An asset as it would be added, with no sequence yet. The last result is kept, since a server
  /// checks an upload just before it adds it. Refuses one that is damaged or withheld, or whose
  /// hash is another's.
  std::optional<Entry> check(const Asset& asset, std::string& error) const;
  /// An asset that is there already keeps its first sequence.
  void add(Entry entry);

  /// Null unless the asset was added by `sequence`. The entry lasts as long as this object.
  const Entry* find(std::uint64_t hash, std::uint64_t sequence) const;
  std::vector<const Entry*> upTo(std::uint64_t sequence) const;

 private:
  /// Throws InputError.
  Entry unpack(const Asset& asset) const;

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Entry> byHash_;
  mutable Entry lastChecked_;
};

}  // namespace VoxelForgeCore::detail
