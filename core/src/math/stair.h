// A staircase with rounded treads, for terraces.
#pragma once

#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {

/// Rises by 1 for each 1 of `steps`, and never falls. At hardness 1 a riser is a tenth of a step
/// wide. The result differs from `steps` by at most 0.5.
constexpr float stair(float steps, float hardness) {
  const float tread = roundDown(steps);
  return tread + smoothStep((steps - tread - 0.5f) / (1 - 0.9f * hardness) + 0.5f);
}

}  // namespace VoxelForgeCore::detail
