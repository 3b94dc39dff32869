#include "mesh/payload.h"

#include <algorithm>

#include "math/hash.h"
#include "math/tile_keys.h"
#include "mesh/bytes.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::uint8_t kVersion = 1;
/// The header and the checksum.
constexpr std::size_t kFrameBytes = 36;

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
      whole.take(std::max(whole.rest().size(), sizeof(std::uint64_t)) - sizeof(std::uint64_t)));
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

}  // namespace VoxelForgeCore::detail
