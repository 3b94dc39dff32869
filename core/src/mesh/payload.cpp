#include "mesh/payload.h"

#include <zstd.h>

#include <memory>
#include <new>

#include "math/hash.h"
#include "math/tile_keys.h"
#include "mesh/bytes.h"
#include "mesh/surface_bytes.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::uint8_t kVersion = 1;
/// The header and the checksum.
constexpr std::size_t kFrameBytes = 36;

/// With valid arguments and room for the worst case, zstd can fail only to allocate.
std::size_t orBadAlloc(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw std::bad_alloc();
  }
  return result;
}

template <typename Context>
auto owned(Context* context, std::size_t (*release)(Context*)) {
  if (context == nullptr) {
    throw std::bad_alloc();
  }
  return std::unique_ptr<Context, decltype(release)>(context, release);
}

std::string decompress(std::string_view frame, std::string_view prefix) {
  if (frame.empty()) {
    return {};
  }
  // The library's two error values are both past the limit.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxPackedSurfaceBytes) {
    refusePayload("its zstd frame does not state a size that a tile can have");
  }
  const auto context = owned(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!prefix.empty()) {
    orBadAlloc(ZSTD_DCtx_refPrefix(context.get(), prefix.data(), prefix.size()));
  }
  std::string packed(size, '\0');
  if (ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size() ||
      ZSTD_decompressDCtx(context.get(), packed.data(), size, frame.data(), frame.size()) != size) {
    refusePayload("its zstd frame is damaged or padded");
  }
  return packed;
}

}  // namespace

void refusePayload(const std::string& cause) { throw InputError("tile payload", cause); }

std::string writePayload(const PayloadKind& kind, const Payload& payload) {
  std::string bytes;
  bytes.reserve(kFrameBytes + payload.body.size());
  bytes += kind.magic;
  appendBytes(bytes, kVersion, static_cast<std::uint16_t>(payload.encoding),
              static_cast<std::uint16_t>(payload.key.lod), payload.key.coordinate, payload.hash);
  bytes += payload.body;
  appendBytes(bytes, hashBytes(bytes));
  return bytes;
}

Payload readPayload(const PayloadKind& kind, std::string_view bytes) {
  ByteReader whole(bytes);
  if (whole.take(kind.magic.size()) != kind.magic) {
    refusePayload(std::string("it does not start as a ") + kind.name + " does");
  }
  if (const auto version = whole.read<std::uint8_t>(); version != kVersion) {
    refusePayload("its version is " + std::to_string(version) + ", and this build reads version " +
                  std::to_string(kVersion));
  }
  ByteReader reader(
      whole.take(greater(whole.rest().size(), sizeof(std::uint64_t)) - sizeof(std::uint64_t)));
  if (whole.read<std::uint64_t>() !=
      hashBytes(bytes.substr(0, bytes.size() - sizeof(std::uint64_t)))) {
    refusePayload("its checksum is wrong, so it is damaged, cut short or padded");
  }

  const auto encoding = static_cast<TileEncoding>(reader.read<std::uint16_t>());
  const auto lod = reader.read<std::uint16_t>();
  const TileKey key{reader.read<Vec3i>(), lod};
  const auto hash = reader.read<std::uint64_t>();
  if (!isValidTile(key)) {
    refusePayload(describeInvalidTile(key));
  }
  return {encoding, key, hash, reader.rest()};
}

std::string compressSurface(std::string_view packed, int level, std::string_view prefix) {
  if (packed.empty()) {
    return {};
  }
  const auto context = owned(ZSTD_createCCtx(), ZSTD_freeCCtx);
  orBadAlloc(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  orBadAlloc(ZSTD_CCtx_refPrefix(context.get(), prefix.data(), prefix.size()));
  std::string frame(ZSTD_compressBound(packed.size()), '\0');
  frame.resize(orBadAlloc(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), packed.data(), packed.size())));
  return frame;
}

std::string decompressSurface(const Payload& payload, std::string_view prefix) {
  std::string packed = decompress(payload.body, prefix);
  if (hashOfPacked(packed, payload.key.lod) != payload.hash) {
    refusePayload("its content does not have the hash that it states");
  }
  return packed;
}

}  // namespace VoxelForgeCore::detail
