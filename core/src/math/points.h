// The positions of a block of samples.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "math/arena.h"
#include "math/fixed.h"
#include "math/for_each.h"

namespace VoxelForgeCore::detail {

/// Fixed-point coordinates along one axis, in an array from an Arena.
using Coordinates = std::span<const std::int32_t>;
using Axes = std::array<Coordinates, 3>;

/// `counts` coordinates along each axis, `stepQ` apart.
Axes evenAxes(const Vec3i& originQ, std::int32_t stepQ, const Vec3i& counts, Arena& arena);
bool isEvenlySpaced(Coordinates coordinates, std::int32_t stepQ);

/// At least one position. It borrows its arrays from the Arena that made it.
struct Points {
  Coordinates x;
  Coordinates y;
  Coordinates z;
  /// Holds every position.
  BoxQ box;
  /// Present when the positions are every combination of these rising coordinates, x fastest.
  /// Kernels may then share work between samples, but must give the same bits.
  std::optional<Axes> grid;

  static Points onGrid(const Axes& axes, Arena& arena);
  static Points scattered(const Axes& coordinates);
  static Points single(const Vec3i& positionQ, Arena& arena);

  std::size_t size() const { return x.size(); }
  Coordinates along(int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

  /// One position for each run of samples that differ only in z: the lowest layer of a grid, or
  /// else all the points. Kernels that write to arrays of this size may use their spare elements.
  Points columns() const;
  /// One z for each run of samples that share it: a grid's axis, or else those of all the points.
  Coordinates levels() const { return grid ? (*grid)[2] : z; }
};

/// Calls `body(sample, column)` for each point, where `column` indexes `points.columns()`.
template <typename Body>
void forEachInColumns(const Points& points, Body body) {
  const std::size_t columns =
      points.grid ? (*points.grid)[0].size() * (*points.grid)[1].size() : points.size();
  for (std::size_t first = 0; first < points.size(); first += columns) {
    forEach(columns, [first, body](std::size_t column) { body(first + column, column); });
  }
}

/// Turns a value for each of `points.levels()` into one for each point.
std::span<float> spreadOverLevels(std::span<float> values, const Points& points, Arena& arena);

/// Some of a block's points, and where each stands in the block.
struct Subset {
  Points points;
  /// Empty if the points are consecutive in the block, from index `first` on.
  std::span<const std::uint32_t> indices;
  std::size_t first = 0;
};

/// The points whose coordinate on `axis` is below `limitQ`, and the rest. Neither may be empty.
std::array<Subset, 2> splitPoints(const Points& points, int axis, std::int32_t limitQ,
                                  Arena& arena);

}  // namespace VoxelForgeCore::detail
