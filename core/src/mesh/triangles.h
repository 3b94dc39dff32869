// The triangles of a tile's surface.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/sites.h"

namespace VoxelForgeCore::detail {

/// Three indices into `edges` for each triangle, cell by cell. The vector has room for
/// `spareIndices` more.
std::vector<std::uint32_t> surfaceTriangles(SolidRows rows, const SiteList& edges,
                                            std::size_t spareIndices);

}  // namespace VoxelForgeCore::detail
