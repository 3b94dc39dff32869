// A vertex depends only on the field within a voxel of its edge. So an earlier surface of the tile
// stays right, except in the lattice cells that come that close to a brush which has come or gone.
#include "mesh/remesh.h"

#include <bit>
#include <numeric>
#include <optional>

#include "mesh/sites.h"
#include "mesh/surface_bytes.h"
#include "mesh/tile_sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// Resampling more scattered points would cost as much as sampling the whole lattice as a grid.
constexpr int kMostStaleSamples = 4096;
constexpr std::size_t kRowCount = std::size_t{kSide} * kSide;

/// The corners of the lattice cells in which the field may have changed.
class StaleSamples {
 public:
  StaleSamples(const Lattice& lattice, std::span<const BoxQ> reaches) : rows_(kRowCount) {
    for (const BoxQ& reach : reaches) {
      const BoxQ box = reach.grown(kVoxelQ);
      Vec3i first;
      Vec3i last;
      for (int axis = 0; axis < 3; ++axis) {
        const std::int32_t originQ = lattice.originQ[axis];
        first[axis] = greater(floorDivide(box.low[axis] - originQ - 1, lattice.stepQ), 0);
        last[axis] = lesser(floorDivide(box.high[axis] - originQ, lattice.stepQ) + 1, kTileCells);
      }
      const std::uint64_t bits = (std::uint64_t{2} << last.x) - (std::uint64_t{1} << first.x);
      for (int z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
          rows_[y + kSide * z] |= bits;
        }
      }
    }
  }

  int count() const {
    return std::accumulate(rows_.begin(), rows_.end(), 0,
                           [](int sum, std::uint64_t row) { return sum + std::popcount(row); });
  }

  std::vector<Vec3i> list() const {
    std::vector<Vec3i> samples;
    for (int row = 0; row < kSide * kSide; ++row) {
      forEachBit(rows_[row], [&](int x) { samples.push_back({x, row % kSide, row / kSide}); });
    }
    return samples;
  }

  bool holdsEdge(Vec3i sample, int axis) const {
    if (!isSolid(rows_, sample)) {
      return false;
    }
    ++sample[axis];
    return isSolid(rows_, sample);
  }

 private:
  std::vector<std::uint64_t> rows_;
};

int indexOf(const Vec3i& sample) { return sample.x + kSide * (sample.y + kSide * sample.z); }

/// Sets the signs of some samples, and gives their densities by `indexOf`.
std::span<const float> resample(std::span<const Vec3i> samples, Sampler& sampler,
                                TileSurface& surface) {
  const Lattice lattice = latticeOf(surface.key);
  const Block block = sampleEach(samples.size(), kDensity, sampler, [&](std::size_t i) {
    return lattice.originQ + samples[i] * lattice.stepQ;
  });
  const std::span<float> densities = sampler.arena().array<float>(kRowCount * kSide);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    densities[indexOf(samples[i])] = block.density[i];
    std::uint64_t& row = surface.solidRows[samples[i].y + kSide * samples[i].z];
    const std::uint64_t bit = std::uint64_t{1} << samples[i].x;
    row = block.density[i] < 0 ? row | bit : row & ~bit;
  }
  return densities;
}

/// Takes and gives a surface that has its signs, even if nothing crosses.
TileSurface remeshed(const TileSurface& before, const StaleSamples& stale, Sampler& sampler) {
  const Arena::Scope scope(sampler.arena());
  TileSurface surface{before.key, before.solidRows};
  const std::span<const float> densities = resample(stale.list(), sampler, surface);

  std::vector<EdgeCrossing> kept;
  kept.reserve(before.crossings.size());
  auto crossing = before.crossings.begin();
  forEachCrossing(before.solidRows, [&](const Vec3i& sample, int axis) {
    if (!stale.holdsEdge(sample, axis)) {
      kept.push_back(*crossing);
    }
    ++crossing;
  });

  const Lattice lattice = latticeOf(surface.key);
  std::vector<CoarseEdge> edges;
  surface.crossings.reserve(before.crossings.size());
  forEachCrossing(surface.solidRows, [&](const Vec3i& sample, int axis) {
    const std::size_t vertex = surface.crossings.size();
    if (!stale.holdsEdge(sample, axis)) {
      surface.crossings.push_back(kept[vertex - edges.size()]);
      return;
    }
    Vec3i end = sample;
    ++end[axis];
    edges.push_back({vertex, axis, lattice.originQ + sample * lattice.stepQ,
                     densities[indexOf(sample)], densities[indexOf(end)]});
    surface.crossings.emplace_back();
  });
  if (!edges.empty()) {
    resolveEdges(edges, sampler, surface);
  }
  surface.hash =
      surface.crossings.empty() ? 0 : hashOfPacked(packSurface(surface), surface.key.lod);
  return surface;
}

/// Empty if too much has changed.
std::optional<TileSurface> remeshed(const BakedSurface& earlier, const BakedSurface& wanted,
                                    const BoxQ& box, Sampler& sampler) {
  // A surface older than the cached one is never cached, so each request for it would list all the
  // brushes in between.
  constexpr std::uint64_t kMostEntriesBack = 4096;
  if (earlier.sequence > wanted.sequence + kMostEntriesBack) {
    return std::nullopt;
  }
  std::vector<BoxQ> reaches =
      reachesChanged(sampler.edits(), earlier.sequence, wanted.sequence, box);
  reaches.insert(reaches.end(), earlier.extraReaches.begin(), earlier.extraReaches.end());
  reaches.insert(reaches.end(), wanted.extraReaches.begin(), wanted.extraReaches.end());
  if (reaches.empty()) {
    return earlier.surface;
  }
  const StaleSamples stale(latticeOf(earlier.surface.key), reaches);
  if (stale.count() > kMostStaleSamples) {
    return std::nullopt;
  }
  return remeshed(earlier.surface, stale, sampler);
}

TileSurface sampledWithSigns(const TileKey& key, Sampler& sampler) {
  TileSurface surface = sampleSurface(key, sampler);
  if (surface.solidRows.empty()) {
    const Arena::Scope scope(sampler.arena());
    const Points corner = Points::single(latticeOf(key).originQ, sampler.arena());
    surface.solidRows.assign(kRowCount,
                             sampler.sample(corner, kDensity).density[0] < 0 ? kRowMask : 0);
  }
  return surface;
}

}  // namespace

TileSurface remeshSurface(const TileKey& key, Sampler& sampler) {
  const BoxQ box = latticeOf(key).box().grown(kVoxelQ);
  sampler.focusOn(box);
  // A level-0 tile is little larger than a brush, and has bakes of its samples instead.
  if (key.lod == 0 || !sampler.culling()) {
    return sampleSurface(key, sampler);
  }
  BakedSurface baked{.sequence = sampler.sequence()};
  for (const Brush& brush : sampler.extraBrushes()) {
    if (brush.reach().meets(box)) {
      baked.extraReaches.push_back(brush.reach());
    }
  }
  if (baked.extraReaches.empty() && !sampler.isCrowded(box, 1)) {
    return sampleSurface(key, sampler);
  }

  Bakes& bakes = *sampler.edits().bakes;
  const std::shared_ptr<const BakedSurface> earlier = bakes.find(sampler.fingerprint(), key);
  std::optional<TileSurface> surface =
      earlier ? remeshed(*earlier, baked, box, sampler) : std::nullopt;
  if (!surface) {
    surface = sampledWithSigns(key, sampler);
  }
  baked.surface = *surface;
  bakes.keep(sampler.fingerprint(), std::make_shared<const BakedSurface>(std::move(baked)));
  if (surface->crossings.empty()) {
    surface->solidRows.clear();
  }
  return *std::move(surface);
}

}  // namespace VoxelForgeCore::detail
