// The common part of the ops that push a finished cave's walls in and out.
#pragma once

#include "field/op.h"
#include "ops/modifiers/room_scope.h"

namespace VoxelForgeCore::detail {

/// About the slope of the density at a carved wall, so that modifiers can speak in voxels.
inline constexpr float kDensityPerVoxel = 3;

/// The push fades to nothing at a reach from the wall, and outside the rooms that drew the op.
class WallModifier : public Op {
 public:
  Channels writes() const final { return kDensity; }
  void evaluate(Block& block) const final;
  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const final;

 protected:
  /// `pushes` holds every value that `pushesAt` gives. With `needsRooms`, they are 0 outside rooms.
  WallModifier(const OpSpec& spec, const OpContext& context, float reach, const Range& pushes,
               bool needsRooms = false);

  /// How far the wall moves into the rock at each sample, in voxels. Negative adds rock.
  virtual std::span<float> pushesAt(const Block& block) const = 0;

  const RoomScope& scope() const { return scope_; }

 private:
  template <typename T>
  T fadeOf(const T& sdf) const;

  RoomScope scope_;
  /// It pushes only in the rooms of its scope.
  bool isConfined_;
  float reach_;
  float perReach_;
  Range pushes_;
};

/// Its own parameters, then `pool_weight`.
template <typename Concrete>
OpType wallModifierType(std::string_view name, std::string_view summary,
                        std::vector<Parameter> parameters) {
  parameters.push_back(RoomScope::poolWeight());
  return {name, Role::modifier, summary, std::move(parameters), construct<Concrete>};
}

}  // namespace VoxelForgeCore::detail
