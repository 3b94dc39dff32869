#include "field/facing.h"

#include <array>
#include <utility>

#include "math/stencil.h"

namespace VoxelForgeCore::detail {

Facing::Facing(const OpSpec& spec, const OpContext& context)
    : producers_(context.distance.producers),
      isReproduced_(context.distance.isReproduced),
      baseDensity_(context.baseDensity) {
  context.requireDistance(spec, DistanceState::Stage::closed);
}

std::span<const float> Facing::upward(const Block& block) const {
  static constexpr std::array<Vec3i, 4> kOffsetsQ{
      {{kVoxelQ, 0, 0}, {0, kVoxelQ, 0}, {0, 0, kVoxelQ}, {0, 0, 0}}};
  const std::span<float> result = block.notes->upward;
  if (std::exchange(block.notes->hasUpward, block.workspace.culling())) {
    return result;
  }
  const bool hasOwnDepths = isReproduced_ && block.workspace.culling();
  const Arena::Scope scope(block.arena());
  const auto depths =
      sampleAtOffsets(block.points, std::span(kOffsetsQ).first(hasOwnDepths ? 3 : 4), block.arena(),
                      [&](const Points& points) {
                        Block probe(points, kDistance, baseDensity_, block.workspace);
                        for (const Op* producer : producers_) {
                          runOp(*producer, probe);
                        }
                        return probe.sdf;
                      });
  const std::span<const float> here = hasOwnDepths ? block.sdf : depths[3];
  forEach(block.size(), [result, here, x = depths[0], y = depths[1], z = depths[2]](std::size_t i) {
    const Vec3f inward{x[i] - here[i], y[i] - here[i], z[i] - here[i]};
    result[i] = -inward.z / std::sqrt(dot(inward, inward) + 1e-6f);
  });
  return result;
}

}  // namespace VoxelForgeCore::detail
