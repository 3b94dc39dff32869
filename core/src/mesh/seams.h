// Patches that close the crack between a tile and a coarser neighbour.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/vertex_numbers.h"

namespace VoxelForgeCore::detail {

/// Appends to `mesh.indices` the patch on the face across `axis` that the tile shares with its
/// parent's boundary. The mesh's vertices must be in place.
void appendSeam(SolidRows rows, const VertexNumbers& numbers, int axis, TileMesh& mesh);

}  // namespace VoxelForgeCore::detail
