// What the kernel files share. Highway includes this once for each target.
#if defined(VOXELFORGE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXELFORGE_LANES_INL_H
#undef VOXELFORGE_LANES_INL_H
#else
#define VOXELFORGE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <utility>

#include "math/arena.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kMaxLanes> kFloats;
inline constexpr hn::CappedTag<std::int32_t, kMaxLanes> kInts;
inline constexpr hn::CappedTag<std::uint32_t, kMaxLanes> kWords;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE std::size_t laneCount() { return hn::Lanes(kFloats); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Words splatWord(std::uint32_t value) { return hn::Set(kWords, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Ints load(const std::int32_t* from) { return hn::LoadU(kInts, from); }
HWY_INLINE Words load(const std::uint32_t* from) { return hn::LoadU(kWords, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }

// Highway's own Min and Max treat signed zeros differently on different targets. On x86 they are
// exactly this compare and select, in one instruction.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
HWY_INLINE Floats lesserOf(Floats a, Floats b) { return hn::Min(b, a); }
HWY_INLINE Floats greaterOf(Floats a, Floats b) { return hn::Max(b, a); }
#else
HWY_INLINE Floats lesserOf(Floats a, Floats b) { return hn::IfThenElse(b < a, b, a); }
HWY_INLINE Floats greaterOf(Floats a, Floats b) { return hn::IfThenElse(a < b, b, a); }
#endif
HWY_INLINE Floats mixOf(Floats a, Floats b, Floats weight) { return a + (b - a) * weight; }
HWY_INLINE Floats squaredLength(Floats x, Floats y, Floats z) { return x * x + y * y + z * z; }

/// The least and the greatest of an array from an Arena, which is not empty.
template <typename T>
HWY_INLINE std::pair<T, T> extremes(std::span<const T> values) {
  const hn::CappedTag<T, kMaxLanes> tag;
  auto low = hn::Set(tag, values[0]);
  auto high = low;
  std::size_t i = 0;
  for (; i + laneCount() < values.size(); i += laneCount()) {
    low = hn::Min(low, load(&values[i]));
    high = hn::Max(high, load(&values[i]));
  }
  const auto last = hn::IfThenElse(hn::FirstN(tag, values.size() - i), load(&values[i]), low);
  return {hn::GetLane(hn::MinOfLanes(tag, hn::Min(low, last))),
          hn::GetLane(hn::MaxOfLanes(tag, hn::Max(high, last)))};
}

}  // namespace VoxelForgeCore::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
