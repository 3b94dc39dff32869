// A TileSurface as bytes: what its hash covers, and what COMPACT compresses.
#pragma once

#include <string>
#include <string_view>

#include "mesh/crossings.h"

namespace VoxelForgeCore::detail {

/// Rows of five bytes, and at most six bytes for each edge of the lattice.
inline constexpr std::size_t kMaxPackedSurfaceBytes = kSide * kSide * (5 + 6 * 3 * kTileCells);

/// Empty for a tile with no surface.
std::string packSurface(const TileSurface& surface);

/// Throws InputError unless the bytes are what `packSurface` gives for some surface.
TileSurface unpackSurface(std::string_view bytes, const TileKey& key);

std::uint64_t hashOfPacked(std::string_view bytes, int lod);

}  // namespace VoxelForgeCore::detail
