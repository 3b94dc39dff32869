// Published figures are multiples of this job's time, so its arithmetic must never change.
#include "tests/bench/yardstick.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>

namespace voxelforge::bench {
namespace {

constexpr int kPointsPerSide = 35;
constexpr int kOctaves = 10;
constexpr int kTries = 25;

/// A coordinate, split at the lattice plane below it.
struct Phase {
  int cell;
  float fraction;

  Phase seenFrom(int planesOn) const {
    return {cell + planesOn, fraction - static_cast<float>(planesOn)};
  }
  float weight() const {
    return fraction * fraction * fraction * (fraction * (fraction * 6 - 15) + 10);
  }
};

Phase split(float coordinate) {
  const int cell = static_cast<int>(coordinate);
  return {cell, coordinate - static_cast<float>(cell)};
}

[[gnu::always_inline]] inline float slopeFromCorner(std::uint32_t seed, Phase x, Phase y, Phase z) {
  std::uint32_t bits =
      seed ^ (x.cell * 0x9e3779b1U) ^ (y.cell * 0x85ebca77U) ^ (z.cell * 0xc2b2ae3dU);
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  const auto gradient = [&](int shift) {
    return static_cast<float>(static_cast<std::int8_t>(bits >> shift));
  };
  return (gradient(24) * x.fraction + gradient(16) * y.fraction + gradient(8) * z.fraction) / 128;
}

float interpolate(float from, float to, float weight) { return from + weight * (to - from); }

[[gnu::noinline]] float gradientNoise(std::uint32_t seed, float atX, float atY, float atZ) {
  const Phase x = split(atX);
  const Phase y = split(atY);
  const Phase z = split(atZ);
  const float weightX = x.weight();
  const float weightY = y.weight();
  const float weightZ = z.weight();
  const auto alongX = [&](int stepY, int stepZ) {
    const Phase rowY = y.seenFrom(stepY);
    const Phase rowZ = z.seenFrom(stepZ);
    return interpolate(slopeFromCorner(seed, x, rowY, rowZ),
                       slopeFromCorner(seed, x.seenFrom(1), rowY, rowZ), weightX);
  };
  return interpolate(interpolate(alongX(0, 0), alongX(1, 0), weightY),
                     interpolate(alongX(0, 1), alongX(1, 1), weightY), weightZ);
}

float sumOfOctaves(std::uint32_t seed) {
  float sum = 0;
  for (int octave = 0; octave < kOctaves; ++octave) {
    const float frequency = 0.015f * static_cast<float>(octave + 1);
    for (int z = 0; z < kPointsPerSide; ++z) {
      for (int y = 0; y < kPointsPerSide; ++y) {
        for (int x = 0; x < kPointsPerSide; ++x) {
          sum +=
              gradientNoise(seed + octave, static_cast<float>(x) * frequency,
                            static_cast<float>(y) * frequency, static_cast<float>(z) * frequency);
        }
      }
    }
  }
  return sum;
}

}  // namespace

double measureYardstickSeconds() {
  std::array<double, kTries> seconds{};
  for (std::uint32_t attempt = 0; attempt < kTries; ++attempt) {
    const std::clock_t start = std::clock();
    [[maybe_unused]] const volatile float kept = sumOfOctaves(attempt);
    seconds[attempt] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(seconds);
  return seconds[kTries / 2];
}

}  // namespace voxelforge::bench
