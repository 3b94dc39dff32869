// Fractal noise from -1 to 1.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/octave.h"
#include "math/range.h"

namespace VoxelForgeCore::detail {

enum class NoiseType { fbm, ridged, mixed, cellular };

struct NoiseSettings {
  /// Cycles per voxel, from 1e-6 to 16 in the finest octave.
  double frequency;
  /// Each has twice the frequency and half the weight of the one before.
  int octaves = 1;
  NoiseType type = NoiseType::fbm;
  /// Multiplies the frequency along z. At 0 the noise ignores z, which cellular noise cannot.
  double verticalRatio = 1;
};

/// Immutable, and safe to share between threads.
class Noise {
 public:
  Noise(std::uint64_t seed, const NoiseSettings& settings);

  /// Noise that depends on x and y alone.
  static Noise planar(std::uint64_t seed, double frequency, int octaves,
                      NoiseType type = NoiseType::fbm);

  std::span<float> sample(const Points& points, Arena& arena) const;
  /// For planning, where one value is enough.
  float at(const Vec3i& positionQ) const;

  /// Tight for a box smaller than a noise cell, and -1 to 1 for a larger one.
  Range bound(const BoxQ& box) const;

 private:
  std::vector<Octave> octaves_;
  bool cellular_;
};

}  // namespace VoxelForgeCore::detail
