// Which way the nearest surface faces.
#pragma once

#include <vector>

#include "field/op.h"

namespace VoxelForgeCore::detail {

/// Takes the gradient of a closed `sdf` by running its producers again, a voxel along each axis.
class Facing {
 public:
  Facing(const OpSpec& spec, const OpContext& context);

  /// The z of the unit normal that points into the air: 1 on a floor, -1 on a ceiling. Ops
  /// that follow each other share it.
  std::span<const float> upward(const Block& block) const;

 private:
  std::vector<const Op*> producers_;
  bool isReproduced_;
  float baseDensity_;
};

}  // namespace VoxelForgeCore::detail
