// Evenly spaced samples.
#pragma once

#include <array>

#include "VoxelForgeCore/clipmap.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// `counts` samples along each axis, `stepQ` from each other.
struct Lattice {
  Vec3i originQ;
  std::int32_t stepQ;
  Vec3i counts;

  BoxQ box() const { return {originQ, originQ + (counts - Vec3i{1, 1, 1}) * stepQ}; }
  /// The samples from `first` up to, but not including, `end`.
  Lattice part(const Vec3i& first, const Vec3i& end) const {
    return {originQ + first * stepQ, stepQ, end - first};
  }
  /// Cut across its longest axis.
  std::array<Lattice, 2> halves() const {
    const int axis = box().longestAxis();
    Vec3i cutStart;
    Vec3i cutEnd = counts;
    cutStart[axis] = cutEnd[axis] = counts[axis] / 2;
    return {part({}, cutEnd), part(cutStart, counts)};
  }

  friend auto operator<=>(const Lattice&, const Lattice&) = default;
};

/// The tile's 33 x 33 x 33 samples.
inline Lattice latticeOf(const TileKey& key) {
  return {tileOrigin(key) * kVoxelQ, kVoxelQ << key.lod, Vec3i{1, 1, 1} * (kTileCells + 1)};
}

/// The samples that the mesher reads past each face: at level 0, one for the normals.
inline int apronOf(const TileKey& key) { return key.lod == 0 ? 1 : 0; }

inline Lattice latticeWithApron(const TileKey& key) {
  const Vec3i apron = Vec3i{1, 1, 1} * apronOf(key);
  return latticeOf(key).part(apron * -1, latticeOf(key).counts + apron);
}

}  // namespace VoxelForgeCore::detail
