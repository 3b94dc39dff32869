// The two trees that a view planner compares: the tiles that it shows and the tiles that it wants.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "VoxelForgeCore/clipmap.h"
#include "VoxelForgeCore/geometry.h"
#include "math/fixed.h"
#include "math/voxel_box.h"

namespace VoxelForgeCore::detail {

struct TileKeyHash {
  std::size_t operator()(const TileKey& key) const noexcept {
    const auto [x, y, z] = convert<std::uint64_t>(key.coordinate);
    return ((x * 1'000'003 + y) * 1009 + z) * 11 + key.lod;
  }
};

/// Nothing may depend on the order in which one of these is walked.
template <typename Value>
using TileMap = std::unordered_map<TileKey, Value, TileKeyHash>;

/// The closed box that a tile fills.
VoxelBox tileBox(const TileKey& key);
/// Whether `inner` is `outer` or lies inside it.
bool isWithin(const TileKey& inner, const TileKey& outer);

/// Disjoint tiles, as the leaves of an octree.
class TileTree {
 public:
  /// It must overlap none that is held.
  void insert(const TileKey& key);
  /// It must be held.
  void erase(const TileKey& key);

  bool contains(const TileKey& key) const { return holderOf(key) == key; }
  bool hasTilesInside(const TileKey& key) const { return descend(key).link > 0; }
  /// The tile that is `key` or holds it.
  std::optional<TileKey> holderOf(const TileKey& key) const;

  /// The tiles that meet a closed box.
  std::vector<TileKey> meeting(const VoxelBox& box) const;
  /// The tiles that overlap `key` or touch it, even at a corner.
  std::vector<TileKey> touching(const TileKey& key) const { return meeting(tileBox(key)); }

 private:
  /// What is at a key: nothing, a tile, or above zero the number of a branch.
  using Link = std::int32_t;
  static constexpr Link kNothing = 0;
  static constexpr Link kTile = -1;
  /// In the order of `childTiles`.
  using Branch = std::array<Link, 8>;

  struct Node {
    TileKey key;
    Link link{};
  };

  /// The node at `key`, or the tile or the gap above it.
  Node descend(const TileKey& key) const;
  /// Takes `key` out of what the link at an ancestor of it leads to.
  void erase(const TileKey& key, int lod, Link& link);

  /// The keys at kMaxLod.
  std::map<Vec3i, Link> roots_;
  /// The first is never used.
  std::vector<Branch> branches_{1};
  std::vector<Link> unused_;
};

/// Bit 2 * axis is a tile's low face, and the next bit its high one.
using FaceMask = std::uint8_t;
inline constexpr FaceMask kAllFaces = 0x3f;

/// The faces of a tile that a closed box meets or passes.
FaceMask facesMet(const TileKey& key, const VoxelBox& box);
/// The face of `key` that a touching tile lies against; none if they share only an edge or corner.
FaceMask faceToward(const TileKey& key, const TileKey& other);

/// Orders tiles by rings around the nearest viewpoint, so that each level comes before the next,
/// then by level and by distance. Lower is sooner.
using TileRank = std::tuple<std::int64_t, std::int32_t, std::int64_t, TileKey>;

/// `centres` are the level-0 tiles of the viewpoints.
TileRank rankTile(const TileKey& key, std::span<const Vec3i> centres);

}  // namespace VoxelForgeCore::detail
