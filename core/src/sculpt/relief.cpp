#include "sculpt/relief.h"

#include <algorithm>
#include <bitset>

#include "sculpt/terrain_grid.h"

namespace VoxelForgeCore::detail {
namespace {

/// A blur alone would flatten the density's slope a little more with each stroke, and later carves
/// would have rough walls. This gain holds the slope at that of a carve, and moves no surface.
constexpr float kBlurGain = 1.125f;
/// The greatest change that a smooth makes, as a share of the base density. It is under 1, so that
/// it cannot leave a surface in saturated rock or air when the edits under it are rolled back.
constexpr float kMostSmoothing = 0.875f;
/// Changes are rounded to steps, of which the greatest change has this many, though no step is
/// finer than kFinestStep. An erode needs more, since its rate depends on them, while the next
/// smooth takes out what the last one's rounding left.
constexpr int kErodeSteps = 24;
constexpr int kSmoothSteps = 9;
constexpr int kFinestStep = kStampUnits / 1024;

/// Calls `visit` with each index for which `margin` strides to either side are in the grid. Where
/// that wraps around a face, the result is wrong, but only in the margin that nothing uses.
template <typename Visit>
void forEachInside(const TerrainGrid& grid, std::size_t margin, Visit visit) {
  forEach(grid.size() - 2 * margin, [=](std::size_t i) { visit(i + margin); });
}

/// The binomial filter of five samples, along each axis in turn.
std::vector<float> blurred(const TerrainGrid& grid) {
  std::vector<float> from = grid.densities;
  std::vector<float> to = from;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t step = grid.strides()[axis];
    forEachInside(grid, 2 * step, [step, in = from.data(), out = to.data()](std::size_t i) {
      out[i] =
          (in[i - 2 * step] + in[i + 2 * step] + 4 * (in[i - step] + in[i + step]) + 6 * in[i]) /
          16;
    });
    std::swap(from, to);
  }
  for (float& density : from) {
    density = clampTo(density * kBlurGain, -1, 1);
  }
  return from;
}

/// Godunov's upwind scheme for a level set that moves along its normal. It goes by the slope that
/// it finds, so the surface moves as far in saturated or shallow density as beside a fresh carve.
std::vector<float> eroded(const TerrainGrid& grid, double distance) {
  const int stepCount = static_cast<int>(std::ceil(2 * std::abs(distance)));
  const auto step = static_cast<float>(distance / stepCount);
  const float sign = step > 0 ? 1 : -1;
  const std::size_t row = grid.strides().y;
  const std::size_t layer = grid.strides().z;
  std::vector<float> from = grid.densities;
  std::vector<float> to = from;
  for (int count = 0; count < stepCount; ++count) {
    forEachInside(grid, layer, [=, in = from.data(), out = to.data()](std::size_t i) {
      const auto rise = [=](std::size_t stride) {
        return squared(
            greater(greater(sign * (in[i - stride] - in[i]), sign * (in[i + stride] - in[i])), 0));
      };
      out[i] = in[i] + step * std::sqrt(rise(1) + rise(row) + rise(layer));
    });
    std::swap(from, to);
  }
  return from;
}

/// The change at each sample, faded, and zero wherever the brush can change nothing.
std::vector<float> changesBy(const EditBrush& brush, const TerrainGrid& grid, Arena& arena) {
  const bool smooths = brush.operation == EditBrush::Operation::smooth;
  std::vector<float> changes = smooths ? blurred(grid) : eroded(grid, brush.distance);
  const Arena::Scope scope(arena);
  const Lattice lattice = grid.lattice();
  const std::span<const float> distances = Solid(brush).distances(
      Points::onGrid(evenAxes(lattice.originQ, kVoxelQ, lattice.counts, arena), arena), arena);
  // With no fade at all, a smooth would leave a crease at its own edge.
  const float falloff = smooths ? greater(brush.falloff, kHardEdgeVoxels) : brush.falloff;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const float weight = falloff > 0 ? smoothStep(-distances[i] / falloff)
                                     : (distances[i] < kHardEdgeVoxels ? 1.0f : 0.0f);
    const float change = (changes[i] - grid.densities[i]) * weight;
    changes[i] =
        smooths ? clampTo(change * brush.strength, -kMostSmoothing, kMostSmoothing) : change;
  }
  return changes;
}

std::vector<std::int16_t> inStampUnits(const std::vector<float>& changes, float stepCount) {
  const auto [least, most] = std::ranges::minmax(changes);
  const int step =
      greater(static_cast<int>(greater(-least, most) * kStampUnits / stepCount), kFinestStep);
  const int mostSteps = 2 * kStampUnits / step;
  std::vector<std::int16_t> units(changes.size());
  std::ranges::transform(changes, units.begin(), [&](float change) {
    const auto steps =
        static_cast<int>(std::floor(change * kStampUnits / static_cast<float>(step) + 0.5f));
    return static_cast<std::int16_t>(clampTo(steps, -mostSteps, mostSteps) * step);
  });
  return units;
}

/// The samples that change, with one more on every side. A stamp's edge holds for all that lies
/// beyond it, so it must be zero.
BoxQ changedSamples(const TerrainGrid& grid, const std::vector<std::int16_t>& units) {
  std::optional<BoxQ> box;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i] != 0) {
      const BoxQ sample = BoxQ::at(grid.sampleOf(i));
      box = sample.joined(box.value_or(sample));
    }
  }
  return box ? box->grown(1) : BoxQ{{0, 0, 0}, {1, 1, 1}};
}

/// Rock that a smooth adds takes the material of the nearest rock that may be placed and dug, so
/// that it makes no ore. Otherwise, added rock takes the brush's material.
void chooseMaterials(const EditBrush& brush, const Palette& palette, TerrainGrid& grid) {
  std::bitset<256> isCopied;
  for (const Material& material : palette) {
    isCopied[material.id] =
        brush.operation == EditBrush::Operation::smooth && material.placeable && material.diggable;
  }
  grid.spreadMaterials(
      [&](std::size_t i) { return grid.densities[i] < 0 && isCopied[grid.materials[i]]; },
      brush.material);
}

}  // namespace

Stamp resolveRelief(const EditBrush& brush, Sampler& sampler, const Palette& palette) {
  const BoxQ read = Brush::reachOf(brush).grown(readMarginOf(brush) * kVoxelQ);
  Vec3i low;
  Vec3i high;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = -floorDivide(-read.low[axis], kVoxelQ);
    high[axis] = floorDivide(read.high[axis], kVoxelQ);
  }
  TerrainGrid grid(low, high, sampler);
  const std::vector<std::int16_t> units =
      inStampUnits(changesBy(brush, grid, sampler.arena()),
                   brush.operation == EditBrush::Operation::smooth ? kSmoothSteps : kErodeSteps);
  chooseMaterials(brush, palette, grid);

  const BoxQ kept = changedSamples(grid, units);
  StampGrid stamp{low + kept.low - reliefAnchor(brush), kept.size() + Vec3i{1, 1, 1}};
  for (int z = kept.low.z; z <= kept.high.z; ++z) {
    for (int y = kept.low.y; y <= kept.high.y; ++y) {
      const int start = dot({kept.low.x, y, z}, grid.strides());
      std::copy_n(&units[start], stamp.counts.x, std::back_inserter(stamp.densities));
      std::copy_n(&grid.materials[start], stamp.counts.x, std::back_inserter(stamp.materials));
    }
  }
  return stamp.pack();
}

}  // namespace VoxelForgeCore::detail
