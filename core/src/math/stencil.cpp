#include "math/stencil.h"

#include <algorithm>

namespace VoxelForgeCore::detail {
namespace {

Coordinates shifted(Coordinates coordinates, std::int32_t offsetQ, Arena& arena) {
  if (offsetQ == 0) {
    return coordinates;
  }
  const auto result = arena.array<std::int32_t>(coordinates.size());
  forEach(result.size(), [=](std::size_t i) { result[i] = coordinates[i] + offsetQ; });
  return result;
}

/// The points must be on a grid.
Points shifted(const Points& points, const Vec3i& offsetQ, Arena& arena) {
  Points result{shifted(points.x, offsetQ.x, arena),
                shifted(points.y, offsetQ.y, arena),
                shifted(points.z, offsetQ.z, arena),
                {points.box.low + offsetQ, points.box.high + offsetQ},
                points.grid};
  for (int axis = 0; axis < 3; ++axis) {
    (*result.grid)[axis] = shifted((*points.grid)[axis], offsetQ[axis], arena);
  }
  return result;
}

/// A grid of one-voxel steps that holds every shifted point, if the points' grid has such steps.
std::optional<Axes> coveringGrid(const Points& points, std::span<const Vec3i> offsetsQ,
                                 Arena& arena) {
  BoxQ cover = points.box;
  for (const Vec3i& offset : offsetsQ) {
    if (offset.x % kVoxelQ != 0 || offset.y % kVoxelQ != 0 || offset.z % kVoxelQ != 0) {
      return std::nullopt;
    }
    cover = cover.joined({points.box.low + offset, points.box.high + offset});
  }
  const auto isFine = [](Coordinates axis) { return isEvenlySpaced(axis, kVoxelQ); };
  if (!std::ranges::all_of(*points.grid, isFine)) {
    return std::nullopt;
  }
  const Vec3i sizeQ = cover.size();
  const Vec3i cells{sizeQ.x / kVoxelQ, sizeQ.y / kVoxelQ, sizeQ.z / kVoxelQ};
  return evenAxes(cover.low, kVoxelQ, cells + Vec3i{1, 1, 1}, arena);
}

/// The shifted copies, end to end.
Points allShifted(const Points& points, std::span<const Vec3i> offsetsQ, Arena& arena) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto all = arena.array<std::int32_t>(points.size() * offsetsQ.size());
    for (std::size_t copy = 0; copy < offsetsQ.size(); ++copy) {
      forEach(points.size(),
              [from = points.along(axis), to = &all[copy * points.size()],
               offsetQ = offsetsQ[copy][axis]](std::size_t i) { to[i] = from[i] + offsetQ; });
    }
    axes[axis] = all;
  }
  return Points::scattered(axes);
}

}  // namespace

std::vector<std::span<const float>> sampleAtOffsets(const Points& points,
                                                    std::span<const Vec3i> offsetsQ, Arena& arena,
                                                    const PointFunction& function) {
  std::vector<std::span<const float>> results;
  results.reserve(offsetsQ.size());
  if (!points.grid) {
    const std::span<const float> values = function(allShifted(points, offsetsQ, arena));
    for (std::size_t first = 0; first < values.size(); first += points.size()) {
      results.push_back(values.subspan(first, points.size()));
    }
    return results;
  }
  const std::optional<Axes> cover = coveringGrid(points, offsetsQ, arena);
  if (!cover) {
    for (const Vec3i& offset : offsetsQ) {
      results.push_back(function(shifted(points, offset, arena)));
    }
    return results;
  }

  const Points wide = Points::onGrid(*cover, arena);
  const std::span<const float> values = function(wide);
  const auto& [xs, ys, zs] = *points.grid;
  for (const Vec3i& offset : offsetsQ) {
    const auto first = convert<std::size_t>(points.box.low + offset - wide.box.low);
    const auto result = arena.array<float>(points.size());
    float* next = result.data();
    for (std::size_t z = 0; z < zs.size(); ++z) {
      for (std::size_t y = 0; y < ys.size(); ++y) {
        const std::size_t row =
            (first.z / kVoxelQ + z) * (*cover)[1].size() + first.y / kVoxelQ + y;
        next = copyRow(&values[row * (*cover)[0].size() + first.x / kVoxelQ], xs.size(), next);
      }
    }
    results.emplace_back(result);
  }
  return results;
}

}  // namespace VoxelForgeCore::detail
