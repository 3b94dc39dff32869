#include "math/noise.h"

#include <cmath>

#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr Range kFullRange = Range::around(1);
/// Covers the kernels' rounding.
constexpr float kBoundMargin = 1e-4f;
/// A wider box gets a bound little better than the full range.
constexpr float kWidestBoundedCells = 0.75f;
/// The step that a bound aims to sample at.
constexpr float kStepCells = 0.05f;
constexpr int kMostSteps = kSmallGridSide - 1;
/// An upper limit on an octave's second derivative along an axis, per cell squared. That of the
/// fade curve is at most 5.78. It multiplies the difference between the planes of the two corners'
/// gradients, which is at most three gradient components of 128 each.
constexpr float kMostCurvature = 3 * 5.78f * 128 * kGradientScale;

Phase phaseFor(double frequency, Random& random) {
  int exponent = 0;
  const double mantissa = std::frexp(frequency / kVoxelQ, &exponent);
  // The offset keeps every coordinate positive, and keeps the octaves' lattices apart.
  return {0x80000000 + static_cast<std::uint32_t>(random.bits() >> 35),
          static_cast<std::uint32_t>(mantissa * 65536), clampTo(-exponent, 1, 31)};
}

/// Samples a small grid over the box. Between its points, the noise strays from their linear
/// interpolation by at most its curvature times an eighth of the squared step along each axis.
Range octaveBound(const Octave& octave, const BoxQ& box) {
  std::array<std::array<std::int32_t, kMaxLanes>, 3> coordinates;
  Axes grid;
  float stray = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Phase& phase = octave.phases[axis];
    const std::int32_t sizeQ = axis == 2 && octave.planar ? 0 : box.size()[axis];
    const float cellsPerQ = static_cast<float>(phase.mantissa) * 0x1p-16f /
                            static_cast<float>(std::uint32_t{1} << phase.shift);
    const float cells = static_cast<float>(sizeQ) * cellsPerQ;
    if (cells > kWidestBoundedCells) {
      return kFullRange;
    }
    // A row along x costs a whole vector however short it is, so x always takes the most steps.
    const int steps =
        axis == 0 ? kMostSteps : lesser(1 + static_cast<int>(cells / kStepCells), kMostSteps);
    const std::int32_t stepQ = (sizeQ + steps - 1) / steps;
    for (int i = 0; i < static_cast<int>(kMaxLanes); ++i) {
      coordinates[axis][i] = box.low[axis] + lesser(i % kSmallGridSide * stepQ, sizeQ);
    }
    grid[axis] = std::span(coordinates[axis]).first(sizeQ == 0 ? 1 : steps + 1);
    stray += squared(static_cast<float>(stepQ) * cellsPerQ) * (kMostCurvature / 8);
  }
  const Range noise = clampTo(rangeOnSmallGrid(octave, grid).padded(stray), -1, 1);
  return mix(noise, squared(1 - magnitude(noise)) * 2 - 1, Range::of(octave.ridged));
}

}  // namespace

Noise::Noise(std::uint64_t seed, const NoiseSettings& settings)
    : cellular_(settings.type == NoiseType::cellular) {
  const bool planar = settings.verticalRatio == 0;
  const float ridged =
      settings.type == NoiseType::ridged ? 1 : (settings.type == NoiseType::mixed ? 0.5f : 0);
  const int total = (1 << settings.octaves) - 1;
  for (int index = 0; index < settings.octaves; ++index) {
    Random random(hashWords(seed, index));
    const double frequency = settings.frequency * (1 << index);
    const int share = 1 << (settings.octaves - 1 - index);
    octaves_.push_back({{phaseFor(frequency, random), phaseFor(frequency, random),
                         phaseFor(planar ? frequency : frequency * settings.verticalRatio, random)},
                        static_cast<std::uint32_t>(random.bits()),
                        static_cast<float>(share) / static_cast<float>(total),
                        ridged,
                        planar});
  }
}

Noise Noise::planar(std::uint64_t seed, double frequency, int octaves, NoiseType type) {
  return {seed, {frequency, octaves, type, 0}};
}

std::span<float> Noise::sample(const Points& points, Arena& arena) const {
  const std::span<float> sums = arena.filled(points.size(), 0.0f);
  for (const Octave& octave : octaves_) {
    if (cellular_) {
      addCellularOctave(octave, points, sums);
    } else {
      addGradientOctave(octave, points, sums, arena);
    }
  }
  return sums;
}

float Noise::at(const Vec3i& positionQ) const {
  Arena arena;
  return sample(Points::single(positionQ, arena), arena)[0];
}

Range Noise::bound(const BoxQ& box) const {
  Range sum;
  for (const Octave& octave : octaves_) {
    sum = sum + (cellular_ ? kFullRange : octaveBound(octave, box)) * octave.weight;
  }
  return sum.padded(kBoundMargin);
}

}  // namespace VoxelForgeCore::detail
