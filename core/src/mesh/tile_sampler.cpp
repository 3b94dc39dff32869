#include "mesh/tile_sampler.h"

#include <numeric>

#include "math/selection.h"
#include "mesh/fine_crossings.h"
#include "mesh/surface_bytes.h"
#include "mesh/tile_samples.h"

namespace VoxelForgeCore::detail {
namespace {

/// Applying this many brushes costs about as much as generating the terrain under them.
constexpr std::size_t kCrowdedBrushes = 96;

/// Gives the materials of some samples, which may repeat, at their `indices` in the tile's arrays.
/// They are sampled an octant of the tile at a time, so that each block meets few features.
std::span<std::uint16_t> sampleMaterials(std::span<const Site> sites,
                                         std::span<const std::uint32_t> indices,
                                         const TileSamples& samples, const Vec3i& originQ,
                                         Sampler& sampler) {
  constexpr int kHalf = kSide / 2;
  Arena& arena = sampler.arena();
  const auto materials = arena.array<std::uint16_t>(samples.densities().size());
  const auto isSeen = arena.filled(materials.size(), false);
  const auto isFirst = [=](std::size_t i) { return !std::exchange(isSeen[indices[i]], true); };
  const std::span<const Site> distinct =
      picked(sites, indicesWhere(sites.size(), arena, isFirst), arena);

  const auto octants = arena.array<Site>(8 * distinct.size());
  std::array<std::size_t, 8> counts{};
  for (const Site site : distinct) {
    const Vec3i sample = sampleOf(site);
    const int octant =
        (sample.x > kHalf ? 1 : 0) + (sample.y > kHalf ? 2 : 0) + (sample.z > kHalf ? 4 : 0);
    octants[octant * distinct.size() + counts[octant]++] = site;
  }

  for (std::size_t octant = 0; octant < counts.size(); ++octant) {
    const std::span<const Site> own = octants.subspan(octant * distinct.size(), counts[octant]);
    if (own.empty()) {
      continue;
    }
    const Arena::Scope scope(arena);
    const Block block = sampleEach(own.size(), kMaterial, sampler, [=](std::size_t i) {
      return originQ + sampleOf(own[i]) * kVoxelQ;
    });
    for (std::size_t i = 0; i < own.size(); ++i) {
      materials[samples.indexOf(sampleOf(own[i]))] = static_cast<std::uint16_t>(block.material[i]);
    }
  }
  return materials;
}

void findFineCrossings(const TileSamples& samples, std::span<const Site> edges, Sampler& sampler,
                       TileSurface& surface) {
  surface.crossings = fineCrossings(samples.densities(), edges);
  // A vertex takes the material at the solid end of its edge.
  const auto solidEnds = sampler.arena().array<Site>(edges.size());
  const auto indices = sampler.arena().array<std::uint32_t>(edges.size());
  forEach(edges.size(), [=](std::size_t i) { indices[i] = samples.indexOf(sampleOf(edges[i])); });
  const std::span<const float> starts = picked(samples.densities(), indices, sampler.arena());
  forEach(edges.size(), [=](std::size_t i) {
    const Vec3i end = sampleOf(edges[i]) + alongAxis(axisOf(edges[i]), starts[i] < 0 ? 0 : 1);
    solidEnds[i] = siteAt(end);
    indices[i] = samples.indexOf(end);
  });
  const std::span<const std::uint16_t> materials =
      samples.materials().empty()
          ? sampleMaterials(solidEnds, indices, samples, latticeOf(surface.key).originQ, sampler)
          : samples.materials();
  for (std::size_t i = 0; i < edges.size(); ++i) {
    setMaterial(materials[indices[i]], surface.crossings[i]);
  }
}

/// Edges are resolved a brick at a time, and within a brick in order of the cube of 4 x 4 x 4
/// samples that they start in. Each block, and each run of it, then meets few features.
/// Bricks above each other come in turn, since they ask about the same columns.
void findCoarseCrossings(const TileSamples& samples, std::span<const Site> edges, Sampler& sampler,
                         TileSurface& surface) {
  constexpr int kParts = kBricks * kBricks * kBricks;
  constexpr int kCubeSide = kBrickSide / kBricks;
  const auto cubes = sampler.arena().array<std::int32_t>(edges.size());
  forEach(edges.size(), [=](std::size_t i) {
    const auto placeOf = [](int coordinate) {
      return coordinate / kBrickSide * kParts + coordinate / kCubeSide % kBricks;
    };
    const Vec3i start = sampleOf(edges[i]);
    cubes[i] = placeOf(start.z) + kBricks * (placeOf(start.x) + kBricks * placeOf(start.y));
  });
  // A counting sort: first the count of each cube's edges, then their start, and last their end.
  std::array<std::size_t, kParts * kParts> next{};
  for (const std::int32_t cube : cubes) {
    ++next[cube];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});

  const Lattice lattice = latticeOf(surface.key);
  const auto sorted = sampler.arena().array<CoarseEdge>(edges.size());
  for (std::size_t vertex = 0; vertex < edges.size(); ++vertex) {
    const Vec3i start = sampleOf(edges[vertex]);
    const int axis = axisOf(edges[vertex]);
    sorted[next[cubes[vertex]]++] = {
        vertex, axis, lattice.originQ + start * lattice.stepQ,
        samples.densities()[samples.indexOf(start)],
        samples.densities()[samples.indexOf(start + alongAxis(axis, 1))]};
  }
  surface.crossings.resize(edges.size());
  std::size_t first = 0;
  for (int brick = 0; brick < kParts; ++brick) {
    if (const std::size_t end = next[brick * kParts + kParts - 1]; end > first) {
      resolveEdges(sorted.subspan(first, end - first), sampler, surface);
      first = end;
    }
  }
}

}  // namespace

TileSurface sampleSurface(const TileKey& key, Sampler& sampler) {
  sampler.standOn(key);
  // A coarse tile spends its time between its samples, where a bake would not help.
  const bool isBaked = key.lod == 0 && sampler.isCrowded(latticeOf(key).box(), kCrowdedBrushes);
  if (!isBaked && sampler.culling() &&
      sampler.classify(latticeOf(key)) != BoxClassification::mixed) {
    return {.key = key, .skipped = true};
  }
  const Arena::Scope scope(sampler.arena());
  const TileSamples samples(key, isBaked, sampler);
  TileSurface surface{key, samples.solidRows()};
  const SiteList edges = SiteList::crossedEdges(surface.solidRows);
  if (edges.all().empty()) {
    return {key};
  }
  if (key.lod == 0) {
    findFineCrossings(samples, edges.all(), sampler, surface);
  } else {
    findCoarseCrossings(samples, edges.all(), sampler, surface);
  }
  surface.hash = hashOfPacked(packSurface(surface), key.lod);
  return surface;
}

}  // namespace VoxelForgeCore::detail
