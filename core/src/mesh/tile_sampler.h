// Samples the field to find a tile's surface.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/crossings.h"
#include "world/sampler.h"

namespace VoxelForgeCore::detail {

TileSurface sampleSurface(const TileKey& key, Sampler& sampler);

}  // namespace VoxelForgeCore::detail
