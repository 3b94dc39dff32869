// The lattice edges that a tile's surface crosses, and the normals stored for them.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>

#include "VoxelForgeCore/tile.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// Samples along a tile's edge.
inline constexpr int kSide = kTileCells + 1;
inline constexpr std::uint64_t kRowMask = (std::uint64_t{1} << kSide) - 1;

/// TileSurface::solidRows.
using SolidRows = std::span<const std::uint64_t>;

inline bool isSolid(SolidRows rows, const Vec3i& sample) {
  return (rows[sample.y + kSide * sample.z] >> sample.x & 1) != 0;
}

template <typename Visit>
void forEachBit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(std::countr_zero(bits));
  }
}

/// Calls `visit(lowerEnd, axis)` for each edge whose ends differ, in the order of a tile's
/// vertices.
template <typename Visit>
void forEachCrossing(SolidRows rows, Visit visit) {
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      const std::uint64_t* const row = &rows[y + kSide * z];
      forEachBit((row[0] ^ row[0] >> 1) & kRowMask >> 1, [&](int x) { visit(Vec3i{x, y, z}, 0); });
      forEachBit(y < kTileCells ? row[0] ^ row[1] : 0, [&](int x) { visit(Vec3i{x, y, z}, 1); });
      forEachBit(z < kTileCells ? row[0] ^ row[kSide] : 0,
                 [&](int x) { visit(Vec3i{x, y, z}, 2); });
    }
  }
}

/// Projects a direction, which is not zero, onto an octahedron whose lower half is folded outward.
inline std::array<std::int8_t, 2> packNormal(const Vec3f& direction) {
  const float scale = 127 / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
  const float folded = lesser(direction.z, 0) * -scale;
  const auto pack = [&](float part) {
    return static_cast<std::int8_t>(
        std::copysign(std::abs(part) * scale + folded + 0.5f, part + 0.0f));
  };
  return {pack(direction.x), pack(direction.y)};
}

inline Vec3f unpackNormal(const std::array<std::int8_t, 2>& packed) {
  const int z = 127 - std::abs(packed[0]) - std::abs(packed[1]);
  const auto unfold = [z](int part) { return part + (part < 0 ? -1 : 1) * lesser(z, 0); };
  const Vec3f direction = convert<float>(Vec3i{unfold(packed[0]), unfold(packed[1]), z});
  return direction * (1 / length(direction));
}

std::string describeInvalidTile(const TileKey& key);

}  // namespace VoxelForgeCore::detail
