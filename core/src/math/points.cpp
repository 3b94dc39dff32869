#include "math/points.h"

#include <algorithm>

#include "math/reduce.h"
#include "math/selection.h"

namespace VoxelForgeCore::detail {

Axes evenAxes(const Vec3i& originQ, std::int32_t stepQ, const Vec3i& counts, Arena& arena) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinates = arena.array<std::int32_t>(counts[axis]);
    for (int i = 0; i < counts[axis]; ++i) {
      coordinates[i] = originQ[axis] + i * stepQ;
    }
    axes[axis] = coordinates;
  }
  return axes;
}

bool isEvenlySpaced(Coordinates coordinates, std::int32_t stepQ) {
  const auto isGap = [stepQ](std::int32_t a, std::int32_t b) { return b - a != stepQ; };
  return std::ranges::adjacent_find(coordinates, isGap) == coordinates.end();
}

Points Points::onGrid(const Axes& axes, Arena& arena) {
  const auto& [xs, ys, zs] = axes;
  const std::size_t layer = xs.size() * ys.size();
  const auto x = arena.array<std::int32_t>(layer * zs.size());
  const auto y = arena.array<std::int32_t>(x.size());
  const auto z = arena.array<std::int32_t>(x.size());
  for (std::size_t row = 0; row < ys.size(); ++row) {
    copyRow(xs.data(), xs.size(), &x[row * xs.size()]);
    std::fill_n(&y[row * xs.size()], xs.size(), ys[row]);
  }
  for (std::size_t level = 0; level < zs.size(); ++level) {
    forEach(layer, [to = &z[level * layer], zQ = zs[level]](std::size_t i) { to[i] = zQ; });
    if (level > 0) {
      std::copy_n(x.data(), layer, &x[level * layer]);
      std::copy_n(y.data(), layer, &y[level * layer]);
    }
  }
  return {x, y, z, {{xs.front(), ys.front(), zs.front()}, {xs.back(), ys.back(), zs.back()}}, axes};
}

Points Points::scattered(const Axes& coordinates) {
  Points points{coordinates[0], coordinates[1], coordinates[2]};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = extremesOf(coordinates[axis]);
    points.box.low[axis] = low;
    points.box.high[axis] = high;
  }
  return points;
}

Points Points::single(const Vec3i& positionQ, Arena& arena) {
  return {arena.filled(1, positionQ.x), arena.filled(1, positionQ.y), arena.filled(1, positionQ.z),
          BoxQ::at(positionQ)};
}

Points Points::columns() const {
  if (!grid) {
    return *this;
  }
  const auto& [xs, ys, zs] = *grid;
  const std::size_t count = xs.size() * ys.size();
  return {x.first(count),
          y.first(count),
          z.first(count),
          {box.low, {box.high.x, box.high.y, box.low.z}},
          Axes{xs, ys, zs.first(1)}};
}

std::span<float> spreadOverLevels(std::span<float> values, const Points& points, Arena& arena) {
  if (!points.grid) {
    return values;
  }
  const std::span<float> spread = arena.array<float>(points.size());
  const std::size_t layer = points.size() / values.size();
  for (std::size_t level = 0; level < values.size(); ++level) {
    forEach(layer,
            [to = &spread[level * layer], value = values[level]](std::size_t i) { to[i] = value; });
  }
  return spread;
}

std::array<Subset, 2> splitPoints(const Points& points, int axis, std::int32_t limitQ,
                                  Arena& arena) {
  const auto isLow = [limitQ](std::int32_t coordinate) { return coordinate < limitQ; };
  const auto partOfGrid = [&](bool low) {
    Axes axes = *points.grid;
    const auto cut = static_cast<std::size_t>(std::ranges::count_if(axes[axis], isLow));
    axes[axis] = low ? axes[axis].first(cut) : axes[axis].subspan(cut);
    return Points::onGrid(axes, arena);
  };
  if (points.grid && axis == 2) {
    const Points lower = partOfGrid(true);
    return {Subset{lower}, Subset{partOfGrid(false), {}, lower.size()}};
  }

  const Coordinates deciding = points.along(axis);
  const auto lowCount = static_cast<std::size_t>(std::ranges::count_if(deciding, isLow));
  const auto order = arena.array<std::uint32_t>(points.size());
  std::array<std::size_t, 2> next{0, lowCount};
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    order[next[isLow(deciding[i]) ? 0 : 1]++] = i;
  }

  const auto subset = [&](bool low) {
    const auto indices = low ? order.first(lowCount) : order.subspan(lowCount);
    if (points.grid) {
      return Subset{partOfGrid(low), indices};
    }
    return Subset{
        Points::scattered({picked(points.x, indices, arena), picked(points.y, indices, arena),
                           picked(points.z, indices, arena)}),
        indices};
  };
  return {subset(true), subset(false)};
}

}  // namespace VoxelForgeCore::detail
