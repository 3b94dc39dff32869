// The sampling that every bounds audit shares.
#pragma once

#include <functional>
#include <vector>

#include "VoxelForgeCore/plan.h"
#include "math/fixed.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {

struct BoundsClaims {
  std::function<std::int32_t(const Vec3i& positionQ)> density;
  std::function<DensityInterval(const BoxQ&)> interval;
  /// Gives intervals that are false on purpose, to show that the audit can catch a wrong bound.
  std::function<DensityInterval(const BoxQ&)> control;
};

/// Samples the corners and the inside of each box.
BoundsAudit checkBounds(const std::vector<BoxQ>& boxes, const BoundsClaims& claims, Random& random);

Vec3i randomPointIn(const BoxQ& box, Random& random);

/// A box around a point, from a fraction of a voxel to about a tile wide.
BoxQ randomBoxAround(const Vec3i& centreQ, Random& random);

}  // namespace VoxelForgeCore::detail
