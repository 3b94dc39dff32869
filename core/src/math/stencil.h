// Samples a function at fixed offsets from a block's points, for slopes and neighbourhoods.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "math/points.h"

namespace VoxelForgeCore::detail {

/// Gives a value for each point, in an array from the Arena in use.
using PointFunction = std::function<std::span<const float>(const Points&)>;

/// Element k holds `function` at each point plus `offsetsQ[k]`. On a fine grid the shifted copies
/// overlap, and one slightly larger grid serves them all. Scattered copies are sampled as one
/// block.
std::vector<std::span<const float>> sampleAtOffsets(const Points& points,
                                                    std::span<const Vec3i> offsetsQ, Arena& arena,
                                                    const PointFunction& function);

}  // namespace VoxelForgeCore::detail
