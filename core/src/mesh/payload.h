// What tile payloads and tile patches share: a header, a checksum, and zstd for packed surfaces.
// docs/formats.md lays them out. Each reader throws InputError for bytes that it cannot take.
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
/// Checks the version, the checksum and the key.
Payload readPayload(const PayloadKind& kind, std::string_view bytes);

/// Gives one zstd frame, or nothing for no bytes. The frame may copy from `prefix`, and can then be
/// read only with the same prefix.
std::string compressSurface(std::string_view packed, int level, std::string_view prefix = {});
/// Gives the packed surface in a payload's body, which must have the payload's hash.
std::string decompressSurface(const Payload& payload, std::string_view prefix = {});

}  // namespace VoxelForgeCore::detail
