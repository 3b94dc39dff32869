// Patches that close the crack between a tile and a coarser neighbour.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/sites.h"

namespace VoxelForgeCore::detail {

/// Appends to `indices` the patch on the face across `axis` that the tile shares with its parent's
/// boundary. `vertices` are those on `edges`.
void appendSeam(const TileSurface& surface, const SiteList& edges,
                std::span<const MeshVertex> vertices, int axis,
                std::vector<std::uint32_t>& indices);

}  // namespace VoxelForgeCore::detail
