// Moves positions by noise: a domain warp.
#pragma once

#include <vector>

#include "math/noise.h"

namespace VoxelForgeCore::detail {

/// Immutable, and safe to share between threads.
class Displacement {
 public:
  /// A planar one moves only x and y, and by the same amount at every height.
  Displacement(std::uint64_t seed, double strengthVoxels, double frequency, int octaves,
               bool planar);

  /// With no strength these are the same points, still on their grid.
  Points apply(const Points& points, Arena& arena) const;
  /// Holds the moved position of every point in the box.
  BoxQ bound(const BoxQ& box) const;
  /// A position that is moved to `target`, or as near to it as a short search comes.
  Vec3d invert(const Vec3d& target) const;

 private:
  float strengthQ_;
  /// One for each axis that moves.
  std::vector<Noise> noises_;
};

}  // namespace VoxelForgeCore::detail
