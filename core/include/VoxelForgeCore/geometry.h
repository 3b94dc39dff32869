// Units, vectors and tile keys. Space is right-handed with Z up.
#pragma once

#include <compare>
#include <cstdint>

namespace VoxelForgeCore {

inline constexpr int kCentimetresPerVoxel = 25;
/// Positions are held as integers in this fraction of a voxel; such names end in `Q`.
inline constexpr int kSubvoxelsPerVoxel = 256;
/// The world reaches this far from the origin along each axis.
inline constexpr int kCoordinateLimitVoxels = 4'000'000;
/// Cells along a tile's edge, at every LOD.
inline constexpr int kTileCells = 32;
/// Level 0 is the finest, and each level doubles the size of a cell.
inline constexpr int kMaxLod = 8;

/// Axes 0, 1 and 2 are x, y and z. It has no arithmetic, so that a host's compiler flags cannot
/// reach the core's.
template <typename T>
struct Vec3 {
  T x{};
  T y{};
  T z{};

  constexpr T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  constexpr const T& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  friend auto operator<=>(const Vec3&, const Vec3&) = default;
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;
using Vec3i = Vec3<std::int32_t>;

struct Vec2f {
  float x{};
  float y{};

  friend bool operator==(const Vec2f&, const Vec2f&) = default;
};

/// A box in voxels. Each use says whether `high` is inside it.
struct VoxelBox {
  Vec3d low;
  Vec3d high;

  friend bool operator==(const VoxelBox&, const VoxelBox&) = default;
};

/// Names a tile. One step of `coordinate` spans `32 << lod` voxels.
struct TileKey {
  Vec3i coordinate;
  std::int32_t lod{};

  friend bool operator==(const TileKey&, const TileKey&) = default;
  /// Orders by LOD, then x, y and z.
  friend std::strong_ordering operator<=>(const TileKey& a, const TileKey& b) {
    return a.lod != b.lod ? a.lod <=> b.lod : a.coordinate <=> b.coordinate;
  }
};

/// Whether every coordinate is a number within kCoordinateLimitVoxels of zero.
bool isInWorld(const Vec3d& positionVoxels);

}  // namespace VoxelForgeCore
