// What the core's own code needs of tile keys, beyond clipmap.h.
#pragma once

#include <string>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore::detail {

/// Divides by a power of two, rounding toward minus infinity.
inline Vec3i shiftedDown(const Vec3i& coordinate, int bits) {
  return {coordinate.x >> bits, coordinate.y >> bits, coordinate.z >> bits};
}

/// The error for a key that `isValidTile` refuses.
std::string describeInvalidTile(const TileKey& key);

}  // namespace VoxelForgeCore::detail
