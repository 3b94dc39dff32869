// The marching cubes table, generated from one rule about faces.
#pragma once

#include <array>
#include <cstdint>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore::detail {

/// The rule. A square's corners run counter-clockwise as seen from outside, and side i joins
/// corners i and i + 1. Calls `join(from, to)` with the two sides that cut off each run of solid
/// corners. It looks at signs alone, so the cells on both sides of a face agree.
template <typename Join>
void joinCrossings(const std::array<bool, 4>& solid, Join join) {
  for (int from = 0; from < 4; ++from) {
    if (!solid[from] && solid[(from + 1) % 4]) {
      int to = (from + 1) % 4;
      while (solid[(to + 1) % 4]) {
        to = (to + 1) % 4;
      }
      join(from, to);
    }
  }
}

/// The axes along which a face's corners (0, 0), (1, 0), (1, 1), (0, 1) run counter-clockwise.
constexpr std::array<int, 2> faceAxes(int axis, bool upperFace) {
  return {(axis + (upperFace ? 1 : 2)) % 3, (axis + (upperFace ? 2 : 1)) % 3};
}

struct CubeCase {
  /// The Sites of edges of the cell at the origin: three to a triangle, counter-clockwise seen from
  /// the air. There are at most 15, in an array of whole vectors.
  std::array<std::uint16_t, 16> edges{};
  std::uint16_t indexCount = 0;
};

/// Bit x + 2 y + 4 z of the index is set where that corner is solid.
const std::array<CubeCase, 256>& cubeCases();

}  // namespace VoxelForgeCore::detail
