// One octave of noise, and the kernels that sample it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/points.h"
#include "math/range.h"

namespace VoxelForgeCore::detail {

/// Turns a coordinate into a lattice phase, (coordinate + offset) * mantissa / 2^(16 + shift), in
/// integers. The cell and its fraction are then equally exact everywhere in the world.
struct Phase {
  std::uint32_t offsetQ;
  /// Below 2^16.
  std::uint32_t mantissa;
  /// From 1 to 31.
  int shift;
};

struct Octave {
  std::array<Phase, 3> phases;
  std::uint32_t seed;
  float weight;
  /// From 0 to 1: how much of the octave is folded into ridges.
  float ridged;
  /// Ignores z, at half the cost.
  bool planar;
};

/// A lattice corner's hash is the seed, xor each cell index times its factor, then stirred. Its
/// top three bytes are the corner's gradient.
inline constexpr std::array<std::uint32_t, 3> kCellFactors{0x8da6b343, 0xd8163841, 0xcb1ab31f};
inline constexpr std::uint32_t kStirFactor = 0x7feb352d;
/// Scales gradient bytes so that an octave just about fills -1 to 1, to which it is clamped.
inline constexpr float kGradientScale = 1.4f / 128;

/// Adds weighted gradient noise to `sums`.
void addGradientOctave(const Octave& octave, const Points& points, std::span<float> sums,
                       Arena& arena);

inline constexpr int kSmallGridSide = 8;

/// The range of gradient noise before it is clamped, folded and weighted. An axis has at most
/// kSmallGridSide coordinates, in an array of kMaxLanes.
Range rangeOnSmallGrid(const Octave& octave, const Axes& grid);

/// Adds weighted cellular noise, 2 (F2 - F1) - 1, to `sums`.
void addCellularOctave(const Octave& octave, const Points& points, std::span<float> sums);

}  // namespace VoxelForgeCore::detail
