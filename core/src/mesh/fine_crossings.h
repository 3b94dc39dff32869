// Places the vertices of a level-0 tile, from its samples alone.
#pragma once

#include <span>
#include <vector>

#include "mesh/sites.h"

namespace VoxelForgeCore::detail {

/// Samples along the edge of a level-0 lattice, which has one more past each face for the normals.
inline constexpr int kSideWithApron = kSide + 2;

/// The crossings of `edges`, without materials. `densities` is that lattice, x fastest. It is read
/// only at the ends of crossed edges and at their neighbours.
std::vector<EdgeCrossing> fineCrossings(std::span<const float> densities,
                                        std::span<const Site> edges);

}  // namespace VoxelForgeCore::detail
