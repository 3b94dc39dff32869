#include "field/facing.h"

#include <array>

#include "math/stencil.h"

namespace VoxelForgeCore::detail {

Facing::Facing(const OpSpec& spec, const OpContext& context)
    : producers_(context.distance.producers), baseDensity_(context.baseDensity) {
  context.requireDistance(spec, DistanceState::Stage::closed);
}

std::span<float> Facing::upward(const Block& block) const {
  constexpr std::array<Vec3i, 4> kOffsetsQ{
      {{0, 0, 0}, {kVoxelQ, 0, 0}, {0, kVoxelQ, 0}, {0, 0, kVoxelQ}}};
  const std::span<float> result = block.arena().array<float>(block.size());
  const Arena::Scope scope(block.arena());
  const auto depths =
      sampleAtOffsets(block.points, kOffsetsQ, block.arena(), [&](const Points& points) {
        Block probe(points, kDistance, baseDensity_, block.workspace);
        for (const Op* producer : producers_) {
          const Arena::Scope opScope(block.arena());
          producer->evaluate(probe);
        }
        return probe.sdf;
      });
  forEach(block.size(),
          [result, here = depths[0], x = depths[1], y = depths[2], z = depths[3]](std::size_t i) {
            const Vec3f inward{x[i] - here[i], y[i] - here[i], z[i] - here[i]};
            result[i] = -inward.z / std::sqrt(dot(inward, inward) + 1e-6f);
          });
  return result;
}

}  // namespace VoxelForgeCore::detail
