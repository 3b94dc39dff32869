// Sediment: rock that gathers toward the bottom of each room.
#include "ops/modifiers/wall_modifier.h"

namespace VoxelForgeCore::detail {
namespace {

class FloorBias final : public WallModifier {
 public:
  FloorBias(const OpSpec& spec, OpContext& context)
      : WallModifier(spec, context, 12, Range::of(-spec.real("strength") / kDensityPerVoxel), true),
        depth_(spec.real("strength") / kDensityPerVoxel) {}

 private:
  std::span<float> pushesAt(const Block& block) const override {
    const std::span<float> pushes = block.arena().filled(block.size(), 0.0f);
    scope().forEachRoomOf(block.points.box, block.workspace, [&](const Room& room) {
      forEach(block.size(), [=, id = room.id, centreQ = toQ(room.centre.z),
                             perHeight = static_cast<float>(1 / room.halfHeight),
                             depth = depth_](std::size_t i) {
        const float below = clampTo(-offsetVoxels(block.points.z[i], centreQ) * perHeight, 0, 1);
        pushes[i] -=
            depth * below * below * block.roomWeight[i] * (block.room[i] == id ? 1.0f : 0.0f);
      });
    });
    return pushes;
  }

  float depth_;
};

}  // namespace

const OpType& floorBiasOp() {
  static const OpType kType = wallModifierType<FloorBias>(
      "floor_bias", "Fills in the lower part of each room a little, which evens out its floor.",
      {param::density("strength", 5, 0, 8, "Added at a half-height below the room's centre.")});
  return kType;
}

}  // namespace VoxelForgeCore::detail
