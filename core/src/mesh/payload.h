// What tile payloads and tile patches share: a header and a checksum around a body.
// docs/formats.md lays them out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "VoxelForgeCore/tile_codec.h"

namespace VoxelForgeCore::detail {

struct PayloadKind {
  std::string_view magic;
  /// For messages.
  const char* name;
};

inline constexpr PayloadKind kWholeTile{"VFT", "tile"};
inline constexpr PayloadKind kTilePatch{"VFP", "patch"};

struct Payload {
  /// One that was read may be unknown.
  TileEncoding encoding{};
  TileKey key;
  std::uint64_t hash{};
  /// Not owned.
  std::string_view body;
};

[[noreturn]] void refusePayload(const std::string& cause);

std::string writePayload(const PayloadKind& kind, const Payload& payload);
/// Throws InputError unless the magic, the version, the checksum and the key are right.
Payload readPayload(const PayloadKind& kind, std::string_view bytes);

}  // namespace VoxelForgeCore::detail
