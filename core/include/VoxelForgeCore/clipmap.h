// Which tiles make up a view, and how they fit together.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

inline constexpr int kMinViewRadius = 2;
inline constexpr int kMaxViewRadius = 8;

struct StreamingSettings {
  /// Levels in a view, from 1 to kMaxLod + 1.
  int lodCount = 5;
  /// Each level covers the tiles this near the camera's, from kMinViewRadius to kMaxViewRadius.
  int radius = 2;
  /// `World::compileTileRegion` keeps regions only for levels below this.
  int fullResolutionLodCount = 2;

  friend bool operator==(const StreamingSettings&, const StreamingSettings&) = default;
};

/// Whether the LOD is from 0 to kMaxLod and the tile's ancestor at kMaxLod meets the world. Every
/// other function here expects valid keys.
bool isValidTile(const TileKey& key);

/// The tile that holds a position. Positions outside the world are moved to its edge.
TileKey tileAt(const Vec3d& positionVoxels, int lod);
/// The tile's lowest corner, in voxels.
Vec3i tileOrigin(const TileKey& key);
/// The voxels along the tile's edge.
int tileSpan(const TileKey& key);
TileKey parentTile(const TileKey& key);
std::array<TileKey, 8> childTiles(const TileKey& key);

/// The leaves of the one tree that serves all the viewpoints, sorted. Each point in view lies in
/// exactly one of them, and tiles that touch, even at a corner, differ by at most one level.
std::vector<TileKey> desiredTiles(std::span<const Vec3d> viewpointsVoxels,
                                  const StreamingSettings& settings);

/// The tiles of one LOD that meet a half-open box, sorted. Refuses a box that is empty, outside the
/// world or holds more than `limit` tiles.
std::optional<std::vector<TileKey>> tilesInBox(const VoxelBox& box, int lod, std::size_t limit,
                                               std::string& error);

/// Sorts tiles nearest first from the level-0 tile `centerChunk`. Ties go by key.
void prioritizeTiles(std::vector<TileKey>& tiles, const Vec3i& centerChunk);

/// Bit `axis` is set where a tile must draw its seam patch. A tile has one patch per axis, on the
/// face that it shares with its parent's boundary.
using SeamMask = std::uint8_t;

/// The patches that `key` needs: those whose neighbour is displayed one level coarser.
SeamMask seamMask(const TileKey& key, const std::function<bool(const TileKey&)>& isDisplayed);

}  // namespace VoxelForgeCore
