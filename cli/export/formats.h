// Displayed tiles as a model file. Both expect at least one tile.
#pragma once

#include <ostream>
#include <string>

#include "cli/source/display.h"

namespace voxelforge::cli {

/// Binary glTF in metres with Y up: a node for each tile, with normals, tangents, UVs and colours.
/// Each instance is a node under its layer's, and a layer's instances share one mesh.
void writeGlb(const DisplayedArea& area, std::ostream& stream);

/// Wavefront OBJ in exact world voxels with Z up: an object for each tile, with normals, and
/// another for its instances.
void writeObj(const DisplayedArea& area, std::ostream& stream);

/// The name that both formats give to a tile's part of the model. `prefix` says what the part
/// shows.
std::string tileName(const VoxelForgeCore::TileKey& key, std::string_view prefix);

}  // namespace voxelforge::cli
