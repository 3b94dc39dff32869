#include "ops/modifiers/wall_modifier.h"

namespace VoxelForgeCore::detail {
namespace {

/// Modifiers act no further than this from a wall, whatever their own reach.
constexpr float kLongestReach = 12;

}  // namespace

WallModifier::WallModifier(const OpSpec& spec, const OpContext& context, float reach,
                           const Range& pushes, bool needsRooms)
    : scope_(spec, context, needsRooms), reach_(lesser(reach, kLongestReach)), pushes_(pushes) {
  context.requireDistance(spec, DistanceState::Stage::closed);
}

template <typename T>
T WallModifier::fadeOf(const T& sdf) const {
  return squared(greater(reach_ - magnitude(sdf), 0) * (1 / reach_)) * kDensityPerVoxel;
}

void WallModifier::evaluate(Block& block) const {
  if (block.isClearOf(-reach_, reach_)) {
    return;
  }
  const std::span<float> shares =
      block.arena().filled(block.size(), scope_.isPooled() ? 0.0f : 1.0f);
  if (scope_.isPooled()) {
    for (const Room& room : scope_.roomsOf(block.points.box, block.workspace)) {
      forEach(block.size(), [=, id = room.id](std::size_t i) {
        shares[i] += block.roomWeight[i] * (block.room[i] == id ? 1.0f : 0.0f);
      });
    }
    if (rangeOf(shares).high == 0 && block.workspace.culling()) {
      return;
    }
  }
  const std::span<float> pushes = pushesAt(block);
  forEach(block.size(), [=, this](std::size_t i) {
    block.density[i] += pushes[i] * shares[i] * fadeOf(block.sdf[i]);
  });
}

void WallModifier::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  const Range fade = fadeOf(bounds.sdf);
  if (fade.high > 0 && !(scope_.isPooled() && scope_.roomsOf(box, workspace).empty())) {
    bounds.density = bounds.density + pushes_.joined({}) * fade;
  }
}

}  // namespace VoxelForgeCore::detail
