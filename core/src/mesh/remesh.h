// Remeshes a coarse tile at the cost of what has changed in it.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {

/// What `sampleSurface` gives, though an empty tile may differ in `skipped`.
TileSurface remeshSurface(const TileKey& key, Sampler& sampler);

}  // namespace VoxelForgeCore::detail
