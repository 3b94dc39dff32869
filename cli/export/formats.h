// Displayed tiles as the bytes of a model file. Both expect at least one tile.
#pragma once

#include <span>
#include <string>

#include "cli/display.h"

namespace voxelforge::cli {

/// Binary glTF in metres with Y up: a node for each tile, with normals, UVs and colours.
std::string encodeGlb(std::span<const DisplayedTile> tiles);

/// Wavefront OBJ in exact world voxels with Z up: an object for each tile, with normals.
std::string encodeObj(std::span<const DisplayedTile> tiles);

/// What both formats call a tile's part of the model.
std::string tileName(const VoxelForgeCore::TileKey& key);

}  // namespace voxelforge::cli
