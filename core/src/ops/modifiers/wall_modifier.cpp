#include "ops/modifiers/wall_modifier.h"

namespace VoxelForgeCore::detail {
namespace {

/// Modifiers act no further than this from a wall, whatever their own reach.
constexpr float kLongestReach = 12;

}  // namespace

WallModifier::WallModifier(const OpSpec& spec, const OpContext& context, float reach,
                           const Range& pushes, bool needsRooms)
    : scope_(spec, context, needsRooms),
      isConfined_(needsRooms || scope_.isPooled()),
      reach_(lesser(reach, kLongestReach)),
      perReach_(1 / reach_),
      pushes_(pushes) {
  context.requireDistance(spec, DistanceState::Stage::closed);
}

template <typename T>
T WallModifier::fadeOf(const T& sdf) const {
  return squared(greater(reach_ - magnitude(sdf), 0) * perReach_) * kDensityPerVoxel;
}

void WallModifier::evaluate(Block& block) const {
  const BoxQ& box = block.points.box;
  if (block.isClearOf(-reach_, reach_) ||
      (isConfined_ && block.workspace.culling() && !scope_.hasRoomsIn(box, block.workspace))) {
    return;
  }
  std::span<float> shares;
  if (scope_.isPooled()) {
    shares = block.arena().filled(block.size(), 0.0f);
    scope_.forEachRoomOf(box, block.workspace, [&](const Room& room) {
      forEach(block.size(), [=, id = room.id](std::size_t i) {
        shares[i] += block.roomWeight[i] * (block.room[i] == id ? 1.0f : 0.0f);
      });
    });
    if (rangeOf(shares).high == 0 && block.workspace.culling()) {
      return;
    }
  }
  const std::span<float> pushes = pushesAt(block);
  forEach(shares.size(), [=](std::size_t i) { pushes[i] *= shares[i]; });
  forEach(block.size(),
          [=, this](std::size_t i) { block.density[i] += pushes[i] * fadeOf(block.sdf[i]); });
}

void WallModifier::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  const Range fade = fadeOf(bounds.sdf);
  if (fade.high > 0 && (!isConfined_ || scope_.hasRoomsIn(box, workspace))) {
    bounds.density = bounds.density + pushes_.joined({}) * fade;
  }
}

}  // namespace VoxelForgeCore::detail
