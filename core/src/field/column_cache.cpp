#include "field/column_cache.h"

#include <algorithm>
#include <array>
#include <vector>

namespace VoxelForgeCore::detail {
namespace {

/// What a tile's bricks and their stencils read beyond its own lattice.
constexpr int kTileApron = 2;

struct Entry {
  std::vector<std::int32_t> xs;
  std::vector<std::int32_t> ys;
  std::vector<float> values;
};

/// The largest grid so far, and the newest.
using Remembered = std::array<Entry, 2>;

std::optional<std::size_t> positionIn(const std::vector<std::int32_t>& all, Coordinates part) {
  const auto first = std::ranges::lower_bound(all, part.front());
  const bool matches = static_cast<std::size_t>(all.end() - first) >= part.size() &&
                       std::equal(part.begin(), part.end(), first);
  return matches ? std::optional(static_cast<std::size_t>(first - all.begin())) : std::nullopt;
}

std::optional<std::span<float>> recall(const void* owner, Coordinates xs, Coordinates ys,
                                       Workspace& workspace) {
  for (const Entry& entry : workspace.state<Remembered>(owner)) {
    const std::optional<std::size_t> x = positionIn(entry.xs, xs);
    const std::optional<std::size_t> y = positionIn(entry.ys, ys);
    if (x && y) {
      const std::size_t arrays = entry.values.size() / (entry.xs.size() * entry.ys.size());
      const std::span<float> values = workspace.arena.array<float>(arrays * xs.size() * ys.size());
      float* next = values.data();
      for (std::size_t array = 0; array < arrays; ++array) {
        for (std::size_t row = *y; row < *y + ys.size(); ++row) {
          next = std::copy_n(&entry.values[(array * entry.ys.size() + row) * entry.xs.size() + *x],
                             xs.size(), next);
        }
      }
      return values;
    }
  }
  return std::nullopt;
}

Axes columnsOf(const BoxQ& box, std::int32_t stepQ, Arena& arena) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinates =
        arena.array<std::int32_t>(axis == 2 ? 1 : box.size()[axis] / stepQ + 1);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      coordinates[i] = box.low[axis] + static_cast<std::int32_t>(i) * stepQ;
    }
    axes[axis] = coordinates;
  }
  return axes;
}

}  // namespace

std::span<float> cachedColumns(const void* owner, const Points& columns, Workspace& workspace,
                               const ColumnFunction& compute) {
  if (!columns.grid || !workspace.culling()) {
    return compute(columns);
  }
  const auto& [xs, ys, zs] = *columns.grid;
  if (const auto known = recall(owner, xs, ys, workspace)) {
    return *known;
  }
  const std::span<float> values = compute(columns);
  Remembered& entries = workspace.state<Remembered>(owner);
  Entry& entry = entries[values.size() >= entries[0].values.size() ? 0 : 1];
  entry.xs.assign(xs.begin(), xs.end());
  entry.ys.assign(ys.begin(), ys.end());
  entry.values.assign(values.begin(), values.end());
  return values;
}

std::optional<Range> rangeOverColumns(const void* owner, const BoxQ& box, const Bounds& bounds,
                                      Workspace& workspace, const ColumnFunction& compute) {
  const std::int32_t stepQ = bounds.columnStepQ;
  const int cells = stepQ > 0 ? greater(box.size().x, box.size().y) / stepQ : 0;
  if (stepQ == 0 || cells > kTileCells || !workspace.culling()) {
    return std::nullopt;
  }
  Arena& arena = workspace.arena;
  const Arena::Scope scope(arena);
  const Axes axes = columnsOf(box, stepQ, arena);
  if (const auto known = recall(owner, axes[0], axes[1], workspace)) {
    return rangeOf(*known);
  }
  const BoxQ wide = box.grown(cells == kTileCells && stepQ == kVoxelQ ? kTileApron * stepQ : 0);
  cachedColumns(owner, Points::onGrid(columnsOf(wide, stepQ, arena), arena), workspace, compute);
  return rangeOf(*recall(owner, axes[0], axes[1], workspace));
}

}  // namespace VoxelForgeCore::detail
