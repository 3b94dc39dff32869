// A tile as the server keeps it and sends it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "VoxelForgeCore/internal/tile_products.h"

namespace voxelforge::server {

/// Points to a tile's hash. While a copy of it exists, the cache keeps that tile as a base for
/// patches, as far as its cap allows. It does not own the payload.
using TileLease = std::shared_ptr<const std::uint64_t>;

struct EncodedTile {
  bool isPatch() const { return replacedBytes.has_value(); }

  std::uint64_t hash{};
  /// A whole tile or a patch. Empty for a tile with no surface.
  std::string payload;
  /// Only a patch has this: the size of the whole payload that it stands for.
  std::optional<std::size_t> replacedBytes;
  /// Only a whole COMPACT tile with a surface has one.
  TileLease lease;
  /// A patch has no products, since it is shared by every pair of tiles with the same two surfaces.
  VoxelForgeCore::TileProducts products;
};

/// At most what they take in memory, and on the wire.
inline std::size_t bytesOf(const VoxelForgeCore::WaterMesh* water) {
  return water == nullptr
             ? 0
             : std::span(water->vertices).size_bytes() + std::span(water->indices).size_bytes();
}

inline std::size_t bytesOf(const VoxelForgeCore::TileProducts& products) {
  constexpr std::size_t kInstanceBytes = 64;
  return bytesOf(products.water.get()) +
         (products.instances ? kInstanceBytes * products.instances->instances.size() : 0);
}

using SharedTile = std::shared_ptr<const EncodedTile>;

}  // namespace voxelforge::server
