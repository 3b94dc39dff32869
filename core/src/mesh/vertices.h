// The vertices of a tile's mesh.
#pragma once

#include <span>
#include <vector>

#include "mesh/sites.h"

namespace VoxelForgeCore::detail {

/// `edges` are those that the surface crosses. Materials that the palette lacks are grey.
std::vector<MeshVertex> verticesOf(const TileSurface& surface, std::span<const Site> edges,
                                   const Palette& palette);

}  // namespace VoxelForgeCore::detail
