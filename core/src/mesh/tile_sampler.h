// Samples the field to find a tile's surface.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/crossings.h"
#include "world/sampler.h"

namespace VoxelForgeCore::detail {

/// The tile's 33 x 33 x 33 samples.
Lattice latticeOf(const TileKey& key);

TileSurface sampleSurface(const TileKey& key, Sampler& sampler);

}  // namespace VoxelForgeCore::detail
