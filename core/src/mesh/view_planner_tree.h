// The two trees that a view planner compares: the tiles that it shows and the tiles that it wants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "VoxelForgeCore/clipmap.h"
#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore::detail {

struct TileKeyHash {
  std::size_t operator()(const TileKey& key) const noexcept;
};

/// Nothing may depend on the order in which one of these is walked.
template <typename Value>
using TileMap = std::unordered_map<TileKey, Value, TileKeyHash>;

/// The closed box that a tile fills.
VoxelBox tileBox(const TileKey& key);
/// Whether two closed boxes share a point.
bool boxesMeet(const VoxelBox& a, const VoxelBox& b);
/// Whether `inner` is `outer` or lies inside it.
bool isWithin(const TileKey& inner, const TileKey& outer);

/// Disjoint tiles, held with their ancestors so that a search visits only the branches it meets.
class TileTree {
 public:
  void insert(const TileKey& key);
  void erase(const TileKey& key);

  bool contains(const TileKey& key) const;
  bool hasTilesInside(const TileKey& key) const;
  /// The tile that is `key` or holds it.
  std::optional<TileKey> holderOf(const TileKey& key) const;

  /// The tiles whose bounds meet a closed box. A tile's bounds must hold those of its children.
  std::vector<TileKey> meeting(const VoxelBox& box, VoxelBox (*boundsOf)(const TileKey&)) const;
  /// The tiles that overlap `key` or touch it, even at a corner.
  std::vector<TileKey> touching(const TileKey& key) const { return meeting(tileBox(key), tileBox); }

 private:
  /// A bit for each child that is present; 0 for a tile.
  TileMap<std::uint8_t> nodes_;
};

/// Orders tiles by rings around the nearest viewpoint, so that each level comes before the next,
/// then by level and by distance. Lower is sooner.
using TileRank = std::tuple<std::int64_t, std::int32_t, std::int64_t, TileKey>;

/// `centres` are the level-0 tiles of the viewpoints.
TileRank rankTile(const TileKey& key, std::span<const Vec3i> centres);

}  // namespace VoxelForgeCore::detail
