#include "math/reduce.h"

#include <array>

#include "math/for_each.h"
#include "math/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/reduce.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

void floatExtremes(std::span<const float> values, std::pair<float, float>& result) {
  result = extremes(values);
}

void intExtremes(std::span<const std::int32_t> values,
                 std::pair<std::int32_t, std::int32_t>& result) {
  result = extremes(values);
}

void signRows(std::span<const float> values, std::span<std::uint64_t> rows) {
  const std::size_t width = values.size() / rows.size();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < width; i += laneCount()) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(kFloats, load(&values[row * width + i]) < splat(0), bytes.data());
      bits |= static_cast<std::uint64_t>(bytes[0] | bytes[1] << 8) << i;
    }
    rows[row] = bits & ((std::uint64_t{1} << width) - 1);
  }
}

std::size_t targetLanes() { return laneCount(); }

}  // namespace VoxelForgeCore::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace VoxelForgeCore::detail {

HWY_EXPORT(floatExtremes);
HWY_EXPORT(intExtremes);
HWY_EXPORT(signRows);
HWY_EXPORT(targetLanes);

Range rangeOf(std::span<const float> values) {
  std::pair<float, float> result;
  HWY_DYNAMIC_DISPATCH(floatExtremes)(values, result);
  return {result.first, result.second};
}

std::pair<std::int32_t, std::int32_t> extremesOf(std::span<const std::int32_t> values) {
  std::pair<std::int32_t, std::int32_t> result;
  HWY_DYNAMIC_DISPATCH(intExtremes)(values, result);
  return result;
}

void packSigns(std::span<const float> values, std::span<std::uint64_t> rows) {
  HWY_DYNAMIC_DISPATCH(signRows)(values, rows);
}

std::size_t vectorLanes() { return HWY_DYNAMIC_DISPATCH(targetLanes)(); }

}  // namespace VoxelForgeCore::detail
#endif
