// What the ops that place a plan in a stratum make known to the rest of the world.
#pragma once

#include "VoxelForgeCore/route.h"
#include "field/op_context.h"

namespace VoxelForgeCore::detail {

/// Adds an op's route, in world coordinates, to its stratum's. Refuses the op where the route would
/// not be true, or its id not its own.
void publishRoute(Route route, const OpSpec& spec, OpContext& context);

}  // namespace VoxelForgeCore::detail
