// What the height ops that are placed on the ground have in common.
#pragma once

#include <memory>

#include "field/height_op.h"
#include "field/places.h"

namespace VoxelForgeCore::detail {

/// A height op that acts inside an outline, and fades out around it.
class Earthwork : public HeightOp {
 public:
  BoxQ reach() const final { return outline_->reach(fade_); }

 protected:
  /// Gives the outline to later ops, under the spec's id.
  Earthwork(Outline outline, float fade, const OpSpec& spec, OpContext& context);

  /// 1 inside the outline, and 0 from the end of the fade on.
  template <typename T>
  T weightAt(const T& distance) const {
    return 1 - smoothStep(distance * (1 / fade_));
  }

  std::shared_ptr<const Outline> outline_;
  float fade_;
  /// What heights are measured from.
  std::int32_t baseQ_;
};

/// The world heights of the ground that the height ops so far have made, in one or more columns.
std::vector<double> groundAt(std::span<const Vec3d> positions, const OpContext& context);

/// A point's own z, which must lie in the stratum, or else that of the ground.
double heightOf(const Row& point, const OpSpec& spec, const OpContext& context);

/// The type of a placed height op.
template <typename Concrete>
OpType earthworkType(std::string_view name, std::string_view summary,
                     std::vector<Parameter> parameters) {
  OpType type{name, Role::height, summary, std::move(parameters)};
  type.buildHeight = construct<Concrete, HeightOp>;
  type.isPlaced = true;
  return type;
}

}  // namespace VoxelForgeCore::detail
