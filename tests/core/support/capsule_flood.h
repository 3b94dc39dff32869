// Finds whether the player's capsule can get from one place in a stratum to another.
#pragma once

#include "field/field.h"

namespace VoxelForgeCore::testing {

/// Moves an upright cylinder of radius 2 and height 8, which holds the capsule, a voxel at a time
/// in any direction. It stays in the stratum, which is at most 256 tall, and within 640 voxels of
/// the origin. Both positions are the cylinder's centre.
bool canReach(const detail::Field& field, std::size_t stratum, const Vec3d& from, const Vec3d& to);

}  // namespace VoxelForgeCore::testing
