// A patch is the new packed surface under zstd, with the old one as its prefix, as in
// `zstd --patch-from`. An edit leaves most of those bytes as they were, so they become long copies.
#include <zstd.h>

#include "VoxelForgeCore/tile_codec.h"
#include "mesh/bytes.h"
#include "mesh/payload.h"
#include "mesh/surface_compressor.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Higher levels take two to four times as long, and save about a tenth.
constexpr int kPatchLevel = 3;

Payload readCompact(const PayloadKind& kind, std::string_view bytes) {
  const Payload payload = readPayload(kind, bytes);
  if (payload.encoding != TileEncoding::compact) {
    refusePayload("only COMPACT tiles have patches");
  }
  return payload;
}

std::string patchBetween(const Payload& base, Payload target) {
  if (base.key != target.key) {
    refusePayload("its base has another key");
  }
  SurfaceCompressor compressor;
  std::string body;
  appendBytes(body, base.hash);
  body +=
      compressor.compress(compressor.decompress(target), kPatchLevel, compressor.decompress(base));
  target.body = body;
  return writePayload(kTilePatch, target);
}

std::string patchedTile(const Payload& base, Payload patch, SurfaceCompressor& compressor) {
  ByteReader reader(patch.body);
  if (reader.read<std::uint64_t>() != base.hash || patch.key != base.key) {
    refusePayload("it is a patch for another base");
  }
  patch.body = reader.rest();
  // A patched tile is decoded at once and never sent, so it takes zstd's fastest level.
  const std::string body = compressor.compress(
      compressor.decompress(patch, compressor.decompress(base)), ZSTD_minCLevel());
  patch.body = body;
  return writePayload(kWholeTile, patch);
}

}  // namespace

std::optional<std::string> encodeTilePatch(std::string_view base, std::string_view target,
                                           std::string& error) {
  return reportErrors(error, [&] {
    return patchBetween(readCompact(kWholeTile, base), readCompact(kWholeTile, target));
  });
}

std::optional<std::string> TileDecoder::applyPatch(std::string_view base, std::string_view patch,
                                                   std::string& error) {
  return reportErrors(error, [&] {
    return patchedTile(readCompact(kWholeTile, base), readCompact(kTilePatch, patch), *compressor_);
  });
}

}  // namespace VoxelForgeCore
