// Finds the ground in the field itself. Beside a ledge, a floor's height is not that of all its
// square.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "server/navigation/gait.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// For each point, the height of the highest ground that lies within a step of it, to a twentieth
/// of a voxel. A very thin sheet of rock does not count as ground. May throw StoreError.
std::vector<std::optional<double>> probeGround(std::span<const core::Vec3d> points,
                                               const core::WorldView& view, const Gait& gait);

}  // namespace voxelforge::server
