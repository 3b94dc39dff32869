// What the ops that place a plan in a stratum make known to the rest of the world.
#pragma once

#include "VoxelForgeCore/route.h"
#include "field/op_context.h"

namespace VoxelForgeCore::detail {

/// Adds an op's route, in world coordinates, to its stratum's routes. Refuses the op if a frame
/// would move it off its plan, or if another route has its id.
void publishRoute(Route route, const OpSpec& spec, OpContext& context);

}  // namespace VoxelForgeCore::detail
