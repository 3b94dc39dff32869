// Splits the tiles of a view that hold thin built rock.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "VoxelForgeCore/clipmap.h"
#include "edit/thin_rock.h"

namespace VoxelForgeCore::detail {

/// The box that one viewpoint's tiles fill.
VoxelBox sightOf(const Vec3d& viewpointVoxels, const StreamingSettings& settings);

/// Gives the thin tiles below a level that meet a closed box.
using FindThinTiles = std::function<std::vector<ThinTile>(const VoxelBox& box, int lodCount)>;

/// As `WorldView::desiredTiles`. It depends on the viewpoints only through their level-0 tiles.
std::vector<TileKey> refinedTiles(std::span<const Vec3d> viewpointsVoxels,
                                  const StreamingSettings& settings,
                                  const FindThinTiles& findThinTiles);

}  // namespace VoxelForgeCore::detail
