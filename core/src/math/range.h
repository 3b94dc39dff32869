// Interval arithmetic, from which ops build their bounds.
#pragma once

#include <cmath>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// Holds every value that some expression takes over a box.
struct Range {
  float low = 0;
  float high = 0;

  static constexpr Range of(float value) { return {value, value}; }
  static constexpr Range around(float reach) { return {-reach, reach}; }

  constexpr Range joined(const Range& other) const {
    return {lesser(low, other.low), greater(high, other.high)};
  }
  constexpr Range padded(float margin) const { return {low - margin, high + margin}; }
  constexpr bool contains(float value) const { return low <= value && value <= high; }

  /// The image under a function that only rises, or only falls.
  template <typename Monotone>
  constexpr Range mapped(Monotone function) const {
    return of(function(low)).joined(of(function(high)));
  }
};

constexpr Range operator-(const Range& a) { return {-a.high, -a.low}; }
constexpr Range operator+(const Range& a, const Range& b) {
  return {a.low + b.low, a.high + b.high};
}
constexpr Range operator-(const Range& a, const Range& b) { return a + -b; }
constexpr Range operator+(const Range& a, float b) { return a + Range::of(b); }
constexpr Range operator-(const Range& a, float b) { return a + -b; }

constexpr Range operator*(const Range& a, float b) {
  return Range::of(a.low * b).joined(Range::of(a.high * b));
}

constexpr Range operator*(const Range& a, const Range& b) { return (a * b.low).joined(a * b.high); }

constexpr Range lesser(const Range& a, const Range& b) {
  return {lesser(a.low, b.low), lesser(a.high, b.high)};
}

constexpr Range greater(const Range& a, const Range& b) {
  return {greater(a.low, b.low), greater(a.high, b.high)};
}

constexpr Range clampTo(const Range& a, float low, float high) {
  return {clampTo(a.low, low, high), clampTo(a.high, low, high)};
}

constexpr Range smoothStep(const Range& t) { return {smoothStep(t.low), smoothStep(t.high)}; }

/// For a weight within 0 to 1.
constexpr Range mix(const Range& a, const Range& b, const Range& weight) {
  return {lesser(mix(a.low, b.low, weight.low), mix(a.low, b.low, weight.high)),
          greater(mix(a.high, b.high, weight.low), mix(a.high, b.high, weight.high))};
}

// With these overloads, one generic formula serves for both a sample and its bound.
inline float magnitude(float a) { return std::abs(a); }
constexpr Range magnitude(const Range& a) { return greater(greater(a, -a), Range::of(0)); }
constexpr float squared(float a) { return a * a; }
constexpr Range squared(const Range& a) { return magnitude(a) * magnitude(a); }
inline float root(float a) { return std::sqrt(a); }
inline Range root(const Range& a) { return {root(a.low), root(a.high)}; }
constexpr Range lesser(const Range& a, float b) { return lesser(a, Range::of(b)); }
constexpr Range greater(const Range& a, float b) { return greater(a, Range::of(b)); }
constexpr Range operator-(float a, const Range& b) { return -b + a; }

/// A minimum that rounds off the corner where its arguments are within `blend` of each other.
constexpr float smoothLesser(float a, float b, float blend) {
  const float overlap = greater(blend - greater(a - b, b - a), 0);
  return lesser(a, b) - overlap * overlap * overlap * (blend > 0 ? 1 / (6 * blend * blend) : 0);
}

constexpr Range smoothLesser(const Range& a, const Range& b, float blend) {
  return {smoothLesser(a.low, b.low, blend), smoothLesser(a.high, b.high, blend)};
}

template <typename T>
constexpr T smoothGreater(const T& a, const T& b, float blend) {
  return -smoothLesser(-a, -b, blend);
}

/// The voxels by which a box lies past `originQ` along one axis.
constexpr Range offsetRange(const BoxQ& box, int axis, std::int32_t originQ) {
  return {offsetVoxels(box.low[axis], originQ), offsetVoxels(box.high[axis], originQ)};
}

}  // namespace VoxelForgeCore::detail
