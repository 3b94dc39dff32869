// Winding tubes: the places where two noises are both near zero.
#pragma once

#include "math/hash.h"
#include "math/noise.h"

namespace VoxelForgeCore::detail {

class Tubes {
 public:
  Tubes(std::uint64_t seed, const NoiseSettings& settings)
      : first_(hashWords(seed, 0), settings), second_(hashWords(seed, 1), settings) {}

  /// Zero along a tube's centre line, and rising away from it.
  std::span<float> offCentre(const Points& points, Arena& arena) const {
    const std::span<float> first = first_.sample(points, arena);
    const std::span<float> second = second_.sample(points, arena);
    forEach(points.size(),
            [=](std::size_t i) { first[i] = root(squared(first[i]) + squared(second[i])); });
    return first;
  }

  Range bound(const BoxQ& box) const {
    return root(squared(first_.bound(box)) + squared(second_.bound(box)));
  }

 private:
  Noise first_;
  Noise second_;
};

}  // namespace VoxelForgeCore::detail
