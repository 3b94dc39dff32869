// What a simulated player keeps of its tiles: enough to aim at the ground, and to check them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "voxelforge/client/events.h"

namespace voxelforge::cli {

/// For one thread at a time.
class TerrainSeen {
 public:
  void show(const client::TileGroup& group);

  std::vector<VoxelForgeCore::HeldTile> held() const;
  std::size_t levelZeroCount() const { return levelZeroCount_; }

  /// About the nearest point on the surface, if there is one within a tile's width.
  std::optional<VoxelForgeCore::Vec3d> surfaceNear(const VoxelForgeCore::Vec3d& position) const;

 private:
  struct Tile {
    std::uint64_t hash{};
    /// Some of a level-0 tile's vertices, in centimetres from its origin.
    std::vector<VoxelForgeCore::Vec3f> points;
  };

  std::map<VoxelForgeCore::TileKey, Tile> tiles_;
  std::size_t levelZeroCount_ = 0;
};

}  // namespace voxelforge::cli
