// Finds the vertex on a crossed lattice edge.
#pragma once

#include <array>
#include <cstdint>

#include "mesh/crossings.h"

namespace VoxelForgeCore::detail {

/// Vertices of one row and axis are numbered together, so a byte for each edge is enough. It is
/// too large for the stack, and needs no clearing.
class VertexNumbers {
 public:
  /// Edges must be noted in the order of `forEachCrossing`.
  void note(const Vec3i& lowerEnd, int axis, std::uint32_t vertex) {
    const int run = runOf(lowerEnd, axis);
    if (run != newestRun_) {
      newestRun_ = run;
      firsts_[run] = vertex;
    }
    ranks_[run][lowerEnd.x] = static_cast<std::uint8_t>(vertex - firsts_[run]);
  }

  std::uint32_t on(const Vec3i& lowerEnd, int axis) const {
    const int run = runOf(lowerEnd, axis);
    return firsts_[run] + ranks_[run][lowerEnd.x];
  }

 private:
  static constexpr int kRuns = 3 * kSide * kSide;

  static int runOf(const Vec3i& lowerEnd, int axis) {
    return axis + 3 * (lowerEnd.y + kSide * lowerEnd.z);
  }

  int newestRun_ = -1;
  std::array<std::uint32_t, kRuns> firsts_;
  std::array<std::array<std::uint8_t, kSide>, kRuns> ranks_;
};

}  // namespace VoxelForgeCore::detail
