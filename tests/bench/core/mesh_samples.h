// The tiles that the mesh benchmarks work on, and how they time them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "VoxelForgeCore/world.h"

namespace voxelforge::bench {

/// The world of `worlds/ARCHETYPE.json`, with another seed.
VoxelForgeCore::World loadArchetype(const std::string& archetype, std::int64_t seed);

/// The CPU seconds of the whole process that `job` takes.
double cpuSecondsOf(const std::function<void()>& job);

/// Adds up, for each tile below `count`, the median of `secondsFor(tile)` over `runs` passes.
/// No tile is run twice in a row, since the processor would learn its branches.
double medianSeconds(std::size_t count, int runs,
                     const std::function<double(std::size_t)>& secondsFor);

/// The triangles of the surface, without the seam patches.
std::size_t surfaceTriangleCount(const VoxelForgeCore::TileMesh& mesh);

}  // namespace voxelforge::bench
