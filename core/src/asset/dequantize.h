// Takes the steps out of a heightmap that has only 256 levels.
#pragma once

#include "asset/map_pages.h"

namespace VoxelForgeCore::detail {

/// No pixel moves by more than half a level, and ground that is flat up to a cliff stays as it is.
/// A map with finer levels is left alone. It uses integers, so every platform gets the same map.
void dequantize(Map& heights);

}  // namespace VoxelForgeCore::detail
