// Bisection visits the samples that the finer levels have, so a vertex lands where theirs does.
#include "mesh/tile_sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// CoarseEdges as arrays, for loops with no branches. It borrows them from an Arena.
struct Edges {
  Edges(std::span<const CoarseEdge> edges, Arena& arena)
      : x(arena.array<std::int32_t>(edges.size())),
        y(arena.array<std::int32_t>(edges.size())),
        z(arena.array<std::int32_t>(edges.size())),
        axis(arena.array<std::int32_t>(edges.size())),
        narrowedByQ(arena.filled(edges.size(), std::int32_t{0})),
        before(arena.array<float>(edges.size())),
        after(arena.array<float>(edges.size())) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
      x[i] = edges[i].startQ.x;
      y[i] = edges[i].startQ.y;
      z[i] = edges[i].startQ.z;
      axis[i] = edges[i].axis;
      before[i] = edges[i].before;
      after[i] = edges[i].after;
    }
  }

  std::size_t size() const { return x.size(); }

  /// The position `offsetQ` along the part of edge `i` that bisection has left.
  Vec3i at(std::size_t i, std::int32_t offsetQ) const {
    return Vec3i{x[i], y[i], z[i]} + alongAxis(axis[i], narrowedByQ[i] + offsetQ);
  }

  std::span<std::int32_t> x;
  std::span<std::int32_t> y;
  std::span<std::int32_t> z;
  std::span<std::int32_t> axis;
  std::span<std::int32_t> narrowedByQ;
  /// The densities at the ends of what is left.
  std::span<float> before;
  std::span<float> after;
};

void halve(const Edges& edges, std::int32_t halfQ, Sampler& sampler) {
  const Arena::Scope scope(sampler.arena());
  const std::span<const float> middles =
      sampleEach(edges.size(), kDensity, sampler, [=](std::size_t i) {
        return edges.at(i, halfQ);
      }).density;
  forEach(edges.size(), [=](std::size_t i) {
    const float middle = middles[i];
    const float before = edges.before[i];
    const float after = edges.after[i];
    const bool crossesLater = (middle < 0) == (before < 0);
    edges.before[i] = crossesLater ? middle : before;
    edges.after[i] = crossesLater ? after : middle;
    edges.narrowedByQ[i] += crossesLater ? halfQ : 0;
  });
}

/// The density a voxel to either side of each vertex, along the two other axes in turn: four
/// arrays, end to end.
std::span<const float> sampleSides(const Edges& edges, std::span<const std::int32_t> fractionsQ,
                                   Sampler& sampler) {
  const std::size_t count = edges.size();
  const auto x = sampler.arena().array<std::int32_t>(4 * count);
  const auto y = sampler.arena().array<std::int32_t>(4 * count);
  const auto z = sampler.arena().array<std::int32_t>(4 * count);
  for (int side = 0; side < 4; ++side) {
    forEach(count, [=, first = side * count, turn = 1 + side / 2,
                    stepQ = side % 2 == 0 ? -kVoxelQ : kVoxelQ](std::size_t i) {
      const int axis = edges.axis[i] + turn;
      const Vec3i position =
          edges.at(i, fractionsQ[i]) + alongAxis(axis - (axis > 2 ? 3 : 0), stepQ);
      x[first + i] = position.x;
      y[first + i] = position.y;
      z[first + i] = position.z;
    });
  }
  return sampler.sample(Points::scattered({x, y, z}), kDensity).density;
}

}  // namespace

void resolveEdges(std::span<const CoarseEdge> coarse, Sampler& sampler, TileSurface& surface) {
  Arena& arena = sampler.arena();
  const Arena::Scope scope(arena);
  const Edges edges(coarse, arena);
  const std::size_t count = edges.size();
  for (int halfQ = (kVoxelQ << surface.key.lod) / 2; halfQ >= kVoxelQ; halfQ /= 2) {
    halve(edges, halfQ, sampler);
  }
  const auto fractionsQ = arena.array<std::int32_t>(count);
  forEach(count,
          [=](std::size_t i) { fractionsQ[i] = fractionQ(edges.before[i], edges.after[i]); });

  const Block solidEnds = sampleEach(count, kMaterial, sampler, [=](std::size_t i) {
    return edges.at(i, edges.before[i] < 0 ? 0 : kVoxelQ);
  });
  const std::span<const float> sides = sampleSides(edges, fractionsQ, sampler);
  const auto normalsU = arena.array<std::int32_t>(count);
  const auto normalsV = arena.array<std::int32_t>(count);
  forEach(count, [=](std::size_t i) {
    const int axis = edges.axis[i];
    const float rise = edges.after[i] - edges.before[i];
    const float next = sides[count + i] - sides[i];
    const float last = sides[3 * count + i] - sides[2 * count + i];
    const auto along = [&](int own, int previous) {
      return axis == own ? 2 * rise : (axis == previous ? next : last);
    };
    const auto [u, v] =
        octahedralOf(outwardOf({along(0, 2), along(1, 0), along(2, 1)}, axis, rise));
    normalsU[i] = u;
    normalsV[i] = v;
  });
  for (std::size_t i = 0; i < count; ++i) {
    EdgeCrossing& crossing = surface.crossings[coarse[i].vertex];
    crossing.offsetQ = static_cast<std::uint16_t>(edges.narrowedByQ[i] + fractionsQ[i]);
    crossing.normal = {static_cast<std::int8_t>(normalsU[i]),
                       static_cast<std::int8_t>(normalsV[i])};
    setMaterial(solidEnds.material[i], crossing);
  }
}

}  // namespace VoxelForgeCore::detail
