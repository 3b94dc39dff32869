#include "math/runs.h"

#include "math/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/runs.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

void spanRuns(Coordinates coordinates, std::span<std::int32_t> lows,
              std::span<std::int32_t> highs) {
  for (std::size_t run = 0; run < lows.size(); ++run) {
    const std::size_t first = run * kMaxLanes;
    const auto [low, high] =
        extremes(coordinates.subspan(first, lesser(coordinates.size() - first, kMaxLanes)));
    lows[run] = low;
    highs[run] = high;
  }
}

std::size_t findRuns(const RunBoxes::Arrays& boxes, const BoxQ& box) {
  const std::size_t count = boxes.found.size();
  std::size_t found = 0;
  for (std::size_t run = 0; run < count; run += laneCount()) {
    auto meets = hn::FirstN(kInts, lesser(count - run, kMaxLanes));
    for (int axis = 0; axis < 3; ++axis) {
      meets = hn::AndNot(hn::Or(load(&boxes.lows[axis][run]) > hn::Set(kInts, box.high[axis]),
                                load(&boxes.highs[axis][run]) < hn::Set(kInts, box.low[axis])),
                         meets);
    }
    const Ints starts = hn::Iota(kInts, static_cast<std::int32_t>(run)) * hn::Set(kInts, kMaxLanes);
    hn::StoreU(hn::Compress(starts, meets), kInts, boxes.found.data() + found);
    found += hn::CountTrue(kInts, meets);
  }
  return found;
}

}  // namespace VoxelForgeCore::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace VoxelForgeCore::detail {

HWY_EXPORT(spanRuns);
HWY_EXPORT(findRuns);

RunBoxes::RunBoxes(const Points& points, Arena& arena) {
  const std::size_t count = (points.size() + kMaxLanes - 1) / kMaxLanes;
  arrays_.found = arena.array<std::int32_t>(count);
  for (int axis = 0; axis < 3; ++axis) {
    arrays_.lows[axis] = arena.array<std::int32_t>(count);
    arrays_.highs[axis] = arena.array<std::int32_t>(count);
    HWY_DYNAMIC_DISPATCH(spanRuns)(points.along(axis), arrays_.lows[axis], arrays_.highs[axis]);
  }
}

RunBoxes::RunBoxes(const Points& points, std::span<const std::int32_t> marginsQ, Arena& arena) {
  const std::size_t count = (points.size() + kMaxLanes - 1) / kMaxLanes;
  arrays_.found = arena.array<std::int32_t>(count);
  const auto moved = arena.array<std::int32_t>(points.size());
  const auto unused = arena.array<std::int32_t>(count);
  for (int axis = 0; axis < 3; ++axis) {
    const Coordinates along = points.along(axis);
    arrays_.lows[axis] = arena.array<std::int32_t>(count);
    arrays_.highs[axis] = arena.array<std::int32_t>(count);
    forEach(moved.size(), [=](std::size_t i) { moved[i] = along[i] + marginsQ[i]; });
    HWY_DYNAMIC_DISPATCH(spanRuns)(moved, arrays_.lows[axis], unused);
    forEach(moved.size(), [=](std::size_t i) { moved[i] = along[i] - marginsQ[i]; });
    HWY_DYNAMIC_DISPATCH(spanRuns)(moved, unused, arrays_.highs[axis]);
  }
}

Runs RunBoxes::meeting(const BoxQ& box) const {
  return arrays_.found.first(HWY_DYNAMIC_DISPATCH(findRuns)(arrays_, box));
}

}  // namespace VoxelForgeCore::detail
#endif
