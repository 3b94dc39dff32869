// Chooses where to look from, by casting rays through the field.
#pragma once

#include "cli/render/views.h"

namespace voxelforge::cli {

/// The heading from `eye` that shows the most terrain at a distance.
Heading bestHeading(const VoxelForgeCore::WorldView& view, const Vector& eye);

/// What a player sees who stands on the stratum's landmark.
Viewpoint standingViewpoint(const VoxelForgeCore::WorldView& view,
                            const VoxelForgeCore::StratumInfo& stratum);

/// What a player sees who starts there.
Viewpoint spawnViewpoint(const VoxelForgeCore::SpawnPoint& spawn);

/// A place in the stratum's open space, near its landmark, with a wide view.
Viewpoint vantageViewpoint(const VoxelForgeCore::WorldView& view,
                           const VoxelForgeCore::StratumInfo& stratum);

/// The box with its heights narrowed to its floors and some room around them.
VoxelForgeCore::VoxelBox fitToFloors(const VoxelForgeCore::WorldView& view,
                                     const VoxelForgeCore::VoxelBox& box);

}  // namespace voxelforge::cli
