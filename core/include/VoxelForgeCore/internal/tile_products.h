// What a client shows of a tile besides its surface.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <cstdint>
#include <memory>

#include "VoxelForgeCore/snapshot.h"
#include "VoxelForgeCore/tile.h"

namespace VoxelForgeCore {

struct TileProducts {
  /// Null for a tile with none.
  std::shared_ptr<const WaterMesh> water;
  /// Covers the surface, the colours of its materials and the water, so a client needs the tile
  /// again exactly when this changes. It is 0 for a tile with neither surface nor water.
  std::uint64_t displayHash{};
};

TileProducts generateProducts(const TileSurface& surface, const ResolvedWorldSnapshot& snapshot);

}  // namespace VoxelForgeCore
