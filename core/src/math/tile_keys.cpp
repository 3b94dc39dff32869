// Where a tile lies, and which tiles are above and below it in the octree.
#include "math/tile_keys.h"

#include <cmath>

#include "VoxelForgeCore/clipmap.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace {

using detail::shiftedDown;

constexpr int kTileShift = 5;
static_assert(1 << kTileShift == kTileCells);

}  // namespace

bool isInWorld(const Vec3d& positionVoxels) {
  return std::abs(positionVoxels.x) <= kCoordinateLimitVoxels &&
         std::abs(positionVoxels.y) <= kCoordinateLimitVoxels &&
         std::abs(positionVoxels.z) <= kCoordinateLimitVoxels;
}

bool isValidTile(const TileKey& key) {
  if (key.lod < 0 || key.lod > kMaxLod) {
    return false;
  }
  constexpr int kLast = kCoordinateLimitVoxels >> (kTileShift + kMaxLod);
  constexpr detail::BoxQ kRoots{{-kLast - 1, -kLast - 1, -kLast - 1}, {kLast, kLast, kLast}};
  return kRoots.meets(detail::BoxQ::at(shiftedDown(key.coordinate, kMaxLod - key.lod)));
}

std::string detail::describeInvalidTile(const TileKey& key) {
  return "tile (" + std::to_string(key.coordinate.x) + ", " + std::to_string(key.coordinate.y) +
         ", " + std::to_string(key.coordinate.z) + ") at LOD " + std::to_string(key.lod) +
         " is outside the world, or its LOD is not from 0 to " + std::to_string(kMaxLod);
}

TileKey tileAt(const Vec3d& positionVoxels, int lod) {
  const Vec3d voxel{std::floor(positionVoxels.x), std::floor(positionVoxels.y),
                    std::floor(positionVoxels.z)};
  return {shiftedDown(detail::toWorldQ(voxel), 8 + kTileShift + lod), lod};
}

int tileSpan(const TileKey& key) { return kTileCells << key.lod; }

Vec3i tileOrigin(const TileKey& key) { return key.coordinate * tileSpan(key); }

TileKey parentTile(const TileKey& key) { return {shiftedDown(key.coordinate, 1), key.lod + 1}; }

std::array<TileKey, 8> childTiles(const TileKey& key) {
  std::array<TileKey, 8> children;
  for (int child = 0; child < 8; ++child) {
    children[child] = {key.coordinate * 2 + Vec3i{child >> 2, (child >> 1) & 1, child & 1},
                       key.lod - 1};
  }
  return children;
}

}  // namespace VoxelForgeCore
