// The edits of the benchmarks with long logs.
#pragma once

#include <ctime>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/world.h"

namespace voxelforge::bench {

namespace core = VoxelForgeCore;

inline const std::string kDemoWorldFile = "worlds/demo.json";
core::ResolvedWorldSnapshot loadDemoWorld();

/// A cube of this half-width, in voxels.
core::VoxelBox cubeAround(const core::Vec3d& centre, double reach);
core::VoxelBox boxOf(const core::TileKey& key);

// Each gives quantised carves of radius 3, whose centres lie in the box.
std::vector<core::EditBrush> scatteredDigs(int count, const core::VoxelBox& box);
/// Four drills take turns, and each moves a voxel along a winding path.
std::vector<core::EditBrush> drilledDigs(int count, const core::VoxelBox& box);
/// Scattered, but every third one adds rock, so the box never runs out of surface.
std::vector<core::EditBrush> churningDigs(int count, const core::VoxelBox& box);

/// On all four sides of the view from the demo's landmark.
std::vector<core::VoxelBox> regionsElsewhere();
/// In those regions: half of them scattered, and half in tunnels.
std::vector<core::EditBrush> digsElsewhere(int count);

/// Applies the brush as the next transaction.
void dig(core::World& world, const core::EditBrush& brush);
core::World demoWorldWith(std::span<const core::EditBrush> digs);

/// The CPU time that this thread takes for some work.
double threadSecondsOf(const auto& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  const double start = now();
  work();
  return now() - start;
}

double medianOf(std::vector<double> values);

}  // namespace voxelforge::bench
