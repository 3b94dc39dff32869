// Tiles as bytes. docs/formats.md lays out both encodings, and patches.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "VoxelForgeCore/material.h"
#include "VoxelForgeCore/tile.h"

namespace VoxelForgeCore {

namespace detail {
class SurfaceCompressor;
}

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

/// Gives a patch from one COMPACT payload to another with the same key. After a small edit it is
/// far shorter than `target`; between unrelated tiles it may be longer.
std::optional<std::string> encodeTilePatch(std::string_view base, std::string_view target,
                                           std::string& error);

/// Reads a run of payloads and patches, and reuses its working memory between them. For one thread
/// at a time.
class TileDecoder {
 public:
  TileDecoder();
  ~TileDecoder();

  /// As `decodeTile`.
  std::optional<TileMesh> decode(std::string_view payload, const Palette& palette,
                                 std::string& error);

  /// Gives a COMPACT payload of the patch's target, to decode and to keep as the next patch's base.
  /// It has the target's hash, though not its bytes. Safe on any bytes: a patch that is cut short,
  /// padded, damaged or made for another base is refused.
  std::optional<std::string> applyPatch(std::string_view base, std::string_view patch,
                                        std::string& error);

 private:
  std::unique_ptr<detail::SurfaceCompressor> compressor_;
};

}  // namespace VoxelForgeCore
