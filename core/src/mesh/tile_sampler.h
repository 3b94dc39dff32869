// Samples the field to find a tile's surface.
#pragma once

#include "VoxelForgeCore/tile.h"
#include "mesh/crossings.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {

TileSurface sampleSurface(const TileKey& key, Sampler& sampler);

/// Samples `positionOf(i)` for each i below `count`, as one block.
template <typename PositionOf>
Block sampleEach(std::size_t count, Channels wanted, Sampler& sampler, PositionOf positionOf) {
  const auto x = sampler.arena().array<std::int32_t>(count);
  const auto y = sampler.arena().array<std::int32_t>(count);
  const auto z = sampler.arena().array<std::int32_t>(count);
  forEach(count, [=](std::size_t i) {
    const Vec3i position = positionOf(i);
    x[i] = position.x;
    y[i] = position.y;
    z[i] = position.z;
  });
  return sampler.sample(Points::scattered({x, y, z}), wanted);
}

/// From the `material` channel.
inline void setMaterial(std::int32_t material, EdgeCrossing& crossing) {
  crossing.material = static_cast<std::uint8_t>(material);
  crossing.ceiling = (material & kCeilingBit) != 0;
}

/// A crossed edge of a coarse tile, which bisection narrows to one voxel.
struct CoarseEdge {
  std::size_t vertex;
  int axis;
  Vec3i startQ;
  float before;
  float after;
};

/// Sets the crossing of each edge, of which there is at least one. It is fastest if they
/// are few, close together, and each is near the one before.
void resolveEdges(std::span<const CoarseEdge> edges, Sampler& sampler, TileSurface& surface);

}  // namespace VoxelForgeCore::detail
