#include "edit/point_bins.h"

#include <numeric>

namespace VoxelForgeCore::detail {
namespace {

/// Four voxels. Narrower bins would only cut a small brush's points into more runs.
constexpr int kNarrowestBinBits = 10;

}  // namespace

PointBins::PointBins(const Points& points) : points_(points) {
  for (int axis = 0; points.grid && axis < 3; ++axis) {
    counts_[axis] = static_cast<int>((*points.grid)[axis].size());
  }
}

PointBins::PointBins(const Points& points, Arena& arena) : PointBins(points) {
  if (points.grid) {
    return;
  }
  const auto binOf = [this](const Vec3i& offsetQ) {
    return Vec3i{offsetQ.x >> sideBits_, offsetQ.y >> sideBits_, offsetQ.z >> sideBits_};
  };
  const double mostBins = 512 + 2 * static_cast<double>(points.size());
  sideBits_ = kNarrowestBinBits - 1;
  do {
    ++sideBits_;
    counts_ = binOf(points.box.size()) + Vec3i{1, 1, 1};
  } while (static_cast<double>(counts_.x) * counts_.y * counts_.z > mostBins);

  const auto bins = arena.array<std::int32_t>(points.size());
  starts_ = arena.filled(counts_.x * counts_.y * counts_.z + 1, std::uint32_t{0});
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const Vec3i bin = binOf(Vec3i{points.x[i], points.y[i], points.z[i]} - points.box.low);
    bins[i] = bin.x + counts_.x * (bin.y + counts_.y * bin.z);
    ++starts_[bins[i]];
  }
  // A counting sort. Each bin is filled from its end, so `starts_` ends up holding its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  origins_ = arena.array<std::uint32_t>(bins.size());
  for (std::uint32_t i = 0; i < bins.size(); ++i) {
    origins_[--starts_[bins[i]]] = i;
  }
  for (Coordinates* coordinates : {&points_.x, &points_.y, &points_.z}) {
    const auto sorted = arena.array<std::int32_t>(bins.size());
    std::ranges::transform(origins_, sorted.begin(),
                           [all = *coordinates](std::uint32_t i) { return all[i]; });
    *coordinates = sorted;
  }
}

std::array<Vec3i, 2> PointBins::binsOf(const BoxQ& box) const {
  const BoxQ& all = points_.box;
  Vec3i first;
  Vec3i end;
  if (!all.meets(box)) {
    return {first, end};
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::int32_t low = box.low[axis];
    const std::int32_t high = box.high[axis];
    if (points_.grid) {
      for (const std::int32_t coordinate : (*points_.grid)[axis]) {
        first[axis] += coordinate < low ? 1 : 0;
        end[axis] += coordinate <= high ? 1 : 0;
      }
    } else {
      first[axis] = (greater(low, all.low[axis]) - all.low[axis]) >> sideBits_;
      end[axis] = ((lesser(high, all.high[axis]) - all.low[axis]) >> sideBits_) + 1;
    }
  }
  return {first, end};
}

bool PointBins::hasPointIn(const BoxQ& box) const {
  if (points_.size() == 1) {
    return true;
  }
  // Where points are dense, one of those in a long run is nearly sure to be in the box.
  const std::size_t longestSearched = sideBits_ == kNarrowestBinBits ? 16 : SIZE_MAX;
  return !forEachRun(box, [&](std::size_t first, std::size_t end) {
    if (end - first > longestSearched) {
      return false;
    }
    for (std::size_t i = first; i < end; ++i) {
      if (box.meets(BoxQ::at({points_.x[i], points_.y[i], points_.z[i]}))) {
        return false;
      }
    }
    return true;
  });
}

}  // namespace VoxelForgeCore::detail
