// Samples the field to find a tile's surface.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/crossings.h"
#include "world/sampler.h"

namespace VoxelForgeCore::detail {

TileSurface sampleSurface(const TileKey& key, Sampler& sampler);

/// Samples `positionOf(i)` for each i below `count`, as one block.
template <typename PositionOf>
Block sampleEach(std::size_t count, Channels wanted, Sampler& sampler, PositionOf positionOf) {
  const auto x = sampler.arena().array<std::int32_t>(count);
  const auto y = sampler.arena().array<std::int32_t>(count);
  const auto z = sampler.arena().array<std::int32_t>(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3i position = positionOf(i);
    x[i] = position.x;
    y[i] = position.y;
    z[i] = position.z;
  }
  return sampler.sample(Points::scattered({x, y, z}), wanted);
}

/// A crossed edge of a coarse tile, which bisection narrows to one voxel.
struct CoarseEdge {
  std::size_t vertex;
  int axis;
  Vec3i startQ;
  float before;
  float after;
  int narrowedByQ = 0;

  Vec3i at(int offsetQ) const {
    Vec3i position = startQ;
    position[axis] += narrowedByQ + offsetQ;
    return position;
  }
};

/// Sets the crossing of each edge, of which there is at least one.
void resolveEdges(std::span<CoarseEdge> edges, Sampler& sampler, TileSurface& surface);

}  // namespace VoxelForgeCore::detail
