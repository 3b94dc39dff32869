#include "math/noise.h"

#include <cmath>

#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr Range kFullRange = Range::around(1);
/// Covers the kernels' rounding.
constexpr float kBoundMargin = 1e-4f;
/// A box wider than this part of a cell gets a bound little better than the full range.
constexpr std::uint64_t kWidestBoundedPhase = std::uint64_t{1} << 23;
constexpr int kFractionBits = 24;

Phase phaseFor(double frequency, Random& random) {
  int exponent = 0;
  const double mantissa = std::frexp(frequency / kVoxelQ, &exponent);
  // The offset keeps every coordinate positive, and keeps the octaves' lattices apart.
  return {0x80000000 + static_cast<std::uint32_t>(random.bits() >> 35),
          static_cast<std::uint32_t>(mantissa * 65536), clampTo(-exponent, 1, 31)};
}

/// The phase of a coordinate, with kFractionBits below the point.
std::uint64_t phaseAt(const Phase& phase, std::int32_t coordinateQ) {
  const std::uint32_t position = static_cast<std::uint32_t>(coordinateQ) + phase.offsetQ;
  return (std::uint64_t{position} * phase.mantissa << (kFractionBits - 16)) >> phase.shift;
}

/// The part of a box that lies in one lattice cell, along one axis.
struct Span {
  std::uint32_t cell = 0;
  Range fraction;
  Range fade;
};

struct Spans {
  std::array<Span, 2> parts;
  int count = 1;
};

Spans spansOf(std::uint64_t low, std::uint64_t high) {
  const auto span = [](std::uint64_t from, std::uint64_t to) {
    const auto fraction = [](std::uint64_t phase) {
      return static_cast<float>(phase & 0xffffff) * 0x1p-24f;
    };
    const Range fractions{fraction(from), fraction(to)};
    return Span{static_cast<std::uint32_t>(from >> kFractionBits), fractions,
                fractions.mapped([](float t) { return t * t * t * (t * (t * 6 - 15) + 10); })};
  };
  const std::uint64_t border = high >> kFractionBits << kFractionBits;
  return low < border ? Spans{{span(low, border - 1), span(border, high)}, 2}
                      : Spans{{span(low, high)}};
}

/// Interpolates the ranges of the corners' linear functions.
Range cellBound(const Octave& octave, const Span& x, const Span& y, const Span& z) {
  const auto corner = [&](std::uint32_t dx, std::uint32_t dy, std::uint32_t dz) {
    const std::uint32_t key = octave.seed ^ (x.cell + dx) * kCellFactors[0] ^
                              (y.cell + dy) * kCellFactors[1] ^ (z.cell + dz) * kCellFactors[2];
    const std::uint32_t hash = (key ^ key >> 16) * kStirFactor;
    const auto slope = [hash](int shift) {
      return static_cast<float>(static_cast<std::int8_t>(hash >> shift));
    };
    return (x.fraction - static_cast<float>(dx)) * slope(24) +
           (y.fraction - static_cast<float>(dy)) * slope(16) +
           (z.fraction - static_cast<float>(dz)) * slope(8);
  };
  const auto plane = [&](std::uint32_t dz) {
    return mix(mix(corner(0, 0, dz), corner(1, 0, dz), x.fade),
               mix(corner(0, 1, dz), corner(1, 1, dz), x.fade), y.fade);
  };
  return (octave.planar ? plane(0) : mix(plane(0), plane(1), z.fade)) * kGradientScale;
}

Range octaveBound(const Octave& octave, const BoxQ& box) {
  std::array<Spans, 3> spans;
  for (int axis = 0; axis < (octave.planar ? 2 : 3); ++axis) {
    const std::uint64_t low = phaseAt(octave.phases[axis], box.low[axis]);
    const std::uint64_t high = phaseAt(octave.phases[axis], box.high[axis]);
    if (high - low > kWidestBoundedPhase) {
      return kFullRange;
    }
    spans[axis] = spansOf(low, high);
  }
  Range noise{1, -1};
  for (int x = 0; x < spans[0].count; ++x) {
    for (int y = 0; y < spans[1].count; ++y) {
      for (int z = 0; z < spans[2].count; ++z) {
        noise = noise.joined(
            cellBound(octave, spans[0].parts[x], spans[1].parts[y], spans[2].parts[z]));
      }
    }
  }
  noise = clampTo(noise, -1, 1);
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
