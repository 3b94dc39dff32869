// The prefabs of a world.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "asset/stamp_grid.h"

namespace VoxelForgeCore::detail {

/// Only grows. Thread-safe.
class Assets {
 public:
  struct Asset {
    Stamp stamp;
    std::uint64_t sequence{};
    std::shared_ptr<const StampGrid> grid;
  };

  /// An asset that is there already keeps its first sequence.
  void add(Asset asset) {
    const std::lock_guard lock(mutex_);
    byHash_.emplace(asset.stamp.hash(), std::move(asset));
  }

  /// Null unless it was added by then. It lasts as long as this does.
  const Asset* find(std::uint64_t hash, std::uint64_t sequence) const {
    const std::lock_guard lock(mutex_);
    const auto found = byHash_.find(hash);
    return found != byHash_.end() && found->second.sequence <= sequence ? &found->second : nullptr;
  }

  std::vector<const Asset*> upTo(std::uint64_t sequence) const {
    const std::lock_guard lock(mutex_);
    std::vector<const Asset*> assets;
    for (const auto& [hash, asset] : byHash_) {
      if (asset.sequence <= sequence) {
        assets.push_back(&asset);
      }
    }
    return assets;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Asset> byHash_;
};

}  // namespace VoxelForgeCore::detail
