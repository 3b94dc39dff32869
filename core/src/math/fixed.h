// Fixed-point positions, boxes of them, and vector arithmetic.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

template <typename T>
constexpr Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <typename T>
constexpr Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <typename T>
constexpr Vec3<T> operator*(const Vec3<T>& a, std::type_identity_t<T> scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}

namespace detail {

inline constexpr std::int32_t kVoxelQ = kSubvoxelsPerVoxel;
inline constexpr float kVoxelsPerQ = 1.0f / kVoxelQ;

/// Minimum and maximum by compare and select, as the SIMD kernels do them.
template <typename T>
constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <typename T>
constexpr T greater(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

template <typename T>
constexpr T clampTo(T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  return lesser(greater(value, low), high);
}

template <typename T>
constexpr T mix(T a, std::type_identity_t<T> b, std::type_identity_t<T> weight) {
  return a + (b - a) * weight;
}

/// Rises smoothly from 0 at t <= 0 to 1 at t >= 1.
template <typename T>
constexpr T smoothStep(T t) {
  t = clampTo(t, 0, 1);
  return t * t * (3 - 2 * t);
}

/// Rounds toward minus infinity. The divisor is positive.
constexpr std::int32_t floorDivide(std::int32_t value, std::int32_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <typename T>
constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename T>
T length(const Vec3<T>& a) {
  return std::sqrt(dot(a, a));
}

template <typename T>
Vec3<T> magnitudes(const Vec3<T>& a) {
  return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}

template <typename To, typename From>
constexpr Vec3<To> convert(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

/// The nearest 1/256 voxel. Halves round up, so that a shape rounds alike wherever it is.
inline std::int32_t toQ(double voxels) {
  return static_cast<std::int32_t>(std::floor(voxels * kVoxelQ + 0.5));
}

inline Vec3i toQ(const Vec3d& voxels) { return {toQ(voxels.x), toQ(voxels.y), toQ(voxels.z)}; }

/// `toQ` for a position from outside the core: moves it into the world, and takes NaN for zero.
inline Vec3i toWorldQ(const Vec3d& voxels) {
  const auto limited = [](double value) {
    return std::isnan(value) ? 0 : clampTo(value, -kCoordinateLimitVoxels, kCoordinateLimitVoxels);
  };
  return toQ({limited(voxels.x), limited(voxels.y), limited(voxels.z)});
}

constexpr double toVoxels(std::int32_t valueQ) { return static_cast<double>(valueQ) / kVoxelQ; }

constexpr Vec3d toVoxels(const Vec3i& positionQ) {
  return {toVoxels(positionQ.x), toVoxels(positionQ.y), toVoxels(positionQ.z)};
}

/// How far `valueQ` lies past `originQ`, in voxels. Subtracting first keeps it exact far out.
constexpr float offsetVoxels(std::int32_t valueQ, std::int32_t originQ) {
  return static_cast<float>(valueQ - originQ) * kVoxelsPerQ;
}

constexpr float floatVoxels(std::int32_t valueQ) { return offsetVoxels(valueQ, 0); }

/// A closed box of fixed-point positions.
struct BoxQ {
  Vec3i low;
  Vec3i high;

  static constexpr BoxQ at(const Vec3i& point) { return {point, point}; }

  constexpr BoxQ grown(const Vec3i& marginQ) const { return {low - marginQ, high + marginQ}; }
  constexpr BoxQ grown(std::int32_t marginQ) const { return grown({marginQ, marginQ, marginQ}); }

  constexpr BoxQ joined(const BoxQ& other) const {
    return {{lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)},
            {greater(high.x, other.high.x), greater(high.y, other.high.y),
             greater(high.z, other.high.z)}};
  }

  /// What both hold. If they do not meet, its `low` is past its `high` on some axis.
  constexpr BoxQ within(const BoxQ& other) const {
    return {
        {greater(low.x, other.low.x), greater(low.y, other.low.y), greater(low.z, other.low.z)},
        {lesser(high.x, other.high.x), lesser(high.y, other.high.y), lesser(high.z, other.high.z)}};
  }

  constexpr bool meets(const BoxQ& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
  }

  constexpr bool contains(const BoxQ& other) const { return joined(other) == *this; }

  constexpr Vec3i size() const { return high - low; }
  constexpr Vec3i centre() const { return low + Vec3i{size().x / 2, size().y / 2, size().z / 2}; }

  constexpr int longestAxis() const {
    const Vec3i extent = size();
    return extent.z >= extent.x && extent.z >= extent.y ? 2 : (extent.y >= extent.x ? 1 : 0);
  }

  friend constexpr bool operator==(const BoxQ&, const BoxQ&) = default;
};

/// Holds every position that is ever sampled, and its size still fits in 32 bits.
inline constexpr BoxQ kEverywhere = BoxQ{}.grown(4'150'000 * kVoxelQ);

/// All the columns of a box.
constexpr BoxQ atEveryHeight(BoxQ box) {
  box.low.z = kEverywhere.low.z;
  box.high.z = kEverywhere.high.z;
  return box;
}

/// How far a position lies outside a box along the axis where that is furthest; negative inside.
constexpr float distanceOutside(const Vec3i& positionQ, const BoxQ& box) {
  std::int32_t furthestQ = INT32_MIN;
  for (int axis = 0; axis < 3; ++axis) {
    furthestQ = greater(furthestQ,
                        greater(box.low[axis] - positionQ[axis], positionQ[axis] - box.high[axis]));
  }
  return floatVoxels(furthestQ);
}

}  // namespace detail
}  // namespace VoxelForgeCore
