// OpenVDB's mesher, where it is installed.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace voxelforge::bench {

#ifdef VOXELFORGE_HAS_OPENVDB
inline constexpr bool kHasOpenVdb = true;
#else
inline constexpr bool kHasOpenVdb = false;
#endif

/// Puts a level-0 lattice with its apron into the sparsest grid that holds the tile's surface. The
/// job that it returns runs `volumeToMesh` on one thread, and counts each quad as two triangles.
/// It is defined only if kHasOpenVdb.
std::function<std::size_t()> prepareOpenVdbMesher(std::span<const float> densities);

}  // namespace voxelforge::bench
