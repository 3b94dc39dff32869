// Each adds its rows to the table. main.cpp names them.
#pragma once

#include "tests/bench/bench.h"

namespace voxelforge::bench {

// Tiles.
void measureTileCost(const Settings& settings, Table& table);

// Meshes.

// Long logs.
void measureDrilledTiles(const Settings& settings, Table& table);

// Players.

}  // namespace voxelforge::bench
