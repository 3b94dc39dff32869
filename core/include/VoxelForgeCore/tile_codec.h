// Tiles as bytes. docs/formats.md lays out both encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "VoxelForgeCore/material.h"
#include "VoxelForgeCore/tile.h"

namespace VoxelForgeCore {

/// Payloads carry these numbers.
enum class TileEncoding {
  /// Little-endian vertex and index arrays that any language can read.
  plain = 0,
  /// The TileSurface under zstd, from which the core rebuilds the triangles.
  compact = 1,
};

/// Takes a surface as `generateSurface` gave it. The payload names its own encoding, key and hash.
std::string encodeTile(const TileSurface& surface, TileEncoding encoding, const Palette& palette);

/// Gives the mesh that `generateTile` would. Safe on any bytes: a payload that is cut short,
/// padded, damaged or of an unknown version is refused. A plain one keeps the colours that it was
/// encoded with.
std::optional<TileMesh> decodeTile(std::string_view payload, const Palette& palette,
                                   std::string& error);

}  // namespace VoxelForgeCore
