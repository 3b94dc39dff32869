// A tile is sampled in 27 bricks, each small enough to stay in the processor's cache and to have a
// tight bound. A brick that is proved to be far from the surface gives only its sign.
#include "mesh/tile_sampler.h"

#include <algorithm>

#include "mesh/fine_crossings.h"
#include "mesh/surface_bytes.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr int kBrickSide = 12;
constexpr int kBricks = 3;
/// With so many, applying them costs about as much as the terrain under them.
constexpr std::size_t kCrowdedBrushes = 96;

/// The sampled lattice. At level 0 it has an apron of one sample for the normals. It has materials
/// only under a heightfield or where it is baked; elsewhere it is cheaper to ask for them at the
/// vertices alone.
class TileSamples {
 public:
  TileSamples(const TileKey& key, bool isBaked, Sampler& sampler)
      : isBaked_(isBaked),
        apron_(apronOf(key)),
        side_(kSide + 2 * apron_),
        lattice_(latticeWithApron(key)),
        densities_(sampler.arena().array<float>(volume())),
        materials_(sampler.arena().array<std::uint16_t>(
            isBaked || (apron_ > 0 && sampler.field().hasColumnsAt(lattice_.box().centre().z))
                ? volume()
                : 0)),
        rows_(sampler.arena().filled(static_cast<std::size_t>(side_) * side_, std::uint64_t{0})) {
    // With z innermost, the bricks of a column follow each other and can share its heights.
    for (int brick = 0; brick < kBricks * kBricks * kBricks; ++brick) {
      fillBrick(Vec3i{brick / (kBricks * kBricks), brick / kBricks % kBricks, brick % kBricks} *
                    kBrickSide,
                sampler);
    }
  }

  std::vector<std::uint64_t> solidRows() const {
    std::vector<std::uint64_t> rows(static_cast<std::size_t>(kSide) * kSide);
    for (int z = 0; z < kSide; ++z) {
      for (int y = 0; y < kSide; ++y) {
        rows[y + kSide * z] = rows_[y + apron_ + side_ * (z + apron_)] >> apron_ & kRowMask;
      }
    }
    return rows;
  }

  /// Values are known at the ends of crossed edges and, at level 0, at their neighbours.
  int indexOf(const Vec3i& sample) const {
    return sample.x + apron_ + side_ * (sample.y + apron_ + side_ * (sample.z + apron_));
  }
  int stride(int axis) const { return axis == 0 ? 1 : (axis == 1 ? side_ : side_ * side_); }
  float density(int index) const { return densities_[index]; }
  std::span<const float> densities() const { return densities_; }
  bool hasMaterials() const { return !materials_.empty(); }
  std::int32_t material(int index) const { return materials_[index]; }

 private:
  std::size_t volume() const { return static_cast<std::size_t>(side_) * side_ * side_; }

  Vec3i limited(const Vec3i& sample) const {
    return {clampTo(sample.x, 0, side_), clampTo(sample.y, 0, side_), clampTo(sample.z, 0, side_)};
  }

  void fillBrick(const Vec3i& first, Sampler& sampler) {
    const Vec3i end = limited(first + Vec3i{1, 1, 1} * kBrickSide);
    const Vec3i counts = end - first;
    const Vec3i margin = Vec3i{1, 1, 1} * (1 + apron_);
    const BoxClassification verdict =
        sampler.culling() && !isBaked_
            ? sampler.classify(lattice_.part(limited(first - margin), limited(end + margin)).box(),
                               lattice_.stepQ)
            : BoxClassification::mixed;
    if (verdict == BoxClassification::allAir) {
      return;
    }
    const Arena::Scope scope(sampler.arena());
    const auto signs = sampler.arena().filled(static_cast<std::size_t>(counts.y) * counts.z,
                                              (std::uint64_t{1} << counts.x) - 1);
    if (verdict == BoxClassification::mixed) {
      const Lattice brick = lattice_.part(first, end);
      const Block block =
          isBaked_ ? sampler.sampleBaked(brick)
                   : sampler.sample(sampler.pointsOf(brick),
                                    materials_.empty() ? kDensity : kDensity | kMaterial);
      packSigns(block.density, signs);
      copyRows(block.density, first, counts, densities_);
      copyRows(block.material, first, counts, materials_);
    }
    for (int z = 0; z < counts.z; ++z) {
      for (int y = 0; y < counts.y; ++y) {
        rows_[first.y + y + side_ * (first.z + z)] |= signs[y + counts.y * z] << first.x;
      }
    }
  }

  template <typename From, typename To>
  void copyRows(std::span<From> brick, const Vec3i& first, const Vec3i& counts,
                std::span<To> tile) const {
    const From* row = brick.data();
    for (int z = first.z; !brick.empty() && z < first.z + counts.z; ++z) {
      for (int y = first.y; y < first.y + counts.y; ++y, row += counts.x) {
        To* const to = &tile[first.x + side_ * (y + side_ * z)];
        // Two copies of a fixed size, overlapping in the middle, cost less than a call to memmove.
        std::copy_n(row, 8, to);
        std::copy_n(row + counts.x - 4, 4, to + counts.x - 4);
      }
    }
  }

  bool isBaked_;
  int apron_;
  int side_;
  Lattice lattice_;
  std::span<float> densities_;
  std::span<std::uint16_t> materials_;
  std::span<std::uint64_t> rows_;
};

void setMaterial(std::int32_t material, EdgeCrossing& crossing) {
  crossing.material = static_cast<std::uint8_t>(material);
  crossing.ceiling = (material & kCeilingBit) != 0;
}

/// A vertex takes the material at the solid end of its edge.
void paintFineCrossings(const TileSamples& samples, std::span<const Vec3i> solidEnds,
                        Sampler& sampler, TileSurface& surface) {
  constexpr std::size_t kBlockSize = 256;
  const Lattice lattice = latticeOf(surface.key);
  for (std::size_t first = 0; first < solidEnds.size(); first += kBlockSize) {
    const std::span<const Vec3i> ends =
        solidEnds.subspan(first, lesser(solidEnds.size() - first, kBlockSize));
    const Arena::Scope scope(sampler.arena());
    const auto positionOf = [&](std::size_t i) {
      return lattice.originQ + ends[i] * lattice.stepQ;
    };
    const auto sampled = samples.hasMaterials()
                             ? std::span<std::int32_t>()
                             : sampleEach(ends.size(), kMaterial, sampler, positionOf).material;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      setMaterial(sampled.empty() ? samples.material(samples.indexOf(ends[i])) : sampled[i],
                  surface.crossings[first + i]);
    }
  }
}

void findFineCrossings(const TileSamples& samples, Sampler& sampler, TileSurface& surface) {
  const SiteList edges = SiteList::crossedEdges(surface.solidRows);
  surface.crossings = fineCrossings(samples.densities(), edges.all());
  std::vector<Vec3i> solidEnds;
  solidEnds.reserve(edges.all().size());
  for (const Site edge : edges.all()) {
    const bool startsInAir = samples.density(samples.indexOf(sampleOf(edge))) >= 0;
    solidEnds.push_back(sampleOf(edge) + alongAxis(axisOf(edge), startsInAir ? 1 : 0));
  }
  paintFineCrossings(samples, solidEnds, sampler, surface);
}

void findCoarseCrossings(const TileSamples& samples, Sampler& sampler, TileSurface& surface) {
  const Lattice lattice = latticeOf(surface.key);
  // Edges are resolved a brick at a time, so that each block meets few features.
  std::array<std::vector<CoarseEdge>, kBricks * kBricks * kBricks> bricks;
  std::size_t count = 0;
  forEachCrossing(surface.solidRows, [&](const Vec3i& sample, int axis) {
    const int lower = samples.indexOf(sample);
    bricks[sample.x / kBrickSide +
           kBricks * (sample.y / kBrickSide + kBricks * (sample.z / kBrickSide))]
        .push_back({count++, axis, lattice.originQ + sample * lattice.stepQ, samples.density(lower),
                    samples.density(lower + samples.stride(axis))});
  });
  surface.crossings.resize(count);
  for (std::vector<CoarseEdge>& edges : bricks) {
    if (!edges.empty()) {
      resolveEdges(edges, sampler, surface);
    }
  }
}

}  // namespace

/// Bisection visits the samples that the finer levels have, so a vertex lands where theirs does.
void resolveEdges(std::span<CoarseEdge> edges, Sampler& sampler, TileSurface& surface) {
  for (int halfQ = (kVoxelQ << surface.key.lod) / 2; halfQ >= kVoxelQ; halfQ /= 2) {
    const Arena::Scope scope(sampler.arena());
    const Block middles = sampleEach(edges.size(), kDensity, sampler,
                                     [&](std::size_t i) { return edges[i].at(halfQ); });
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const bool crossesLater = (middles.density[i] < 0) == (edges[i].before < 0);
      (crossesLater ? edges[i].before : edges[i].after) = middles.density[i];
      edges[i].narrowedByQ += crossesLater ? halfQ : 0;
    }
  }

  const Arena::Scope scope(sampler.arena());
  const Block solidEnds = sampleEach(edges.size(), kMaterial, sampler, [&](std::size_t i) {
    return edges[i].at(edges[i].before < 0 ? 0 : kVoxelQ);
  });
  // A voxel to either side of each vertex, along the two other axes.
  const Block sides = sampleEach(4 * edges.size(), kDensity, sampler, [&](std::size_t i) {
    const CoarseEdge& edge = edges[i / 4];
    Vec3i position = edge.at(fractionQ(edge.before, edge.after));
    position[(edge.axis + ((i & 2) != 0 ? 2 : 1)) % 3] += (i & 1) != 0 ? kVoxelQ : -kVoxelQ;
    return position;
  });
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const CoarseEdge& edge = edges[i];
    Vec3f gradient;
    gradient[edge.axis] = 2 * (edge.after - edge.before);
    gradient[(edge.axis + 1) % 3] = sides.density[4 * i + 1] - sides.density[4 * i];
    gradient[(edge.axis + 2) % 3] = sides.density[4 * i + 3] - sides.density[4 * i + 2];
    surface.crossings[edge.vertex] = {
        static_cast<std::uint16_t>(edge.narrowedByQ + fractionQ(edge.before, edge.after)),
        packNormal(outwardOf(gradient, edge.axis, edge.after - edge.before))};
    setMaterial(solidEnds.material[i], surface.crossings[edge.vertex]);
  }
}

TileSurface sampleSurface(const TileKey& key, Sampler& sampler) {
  // A coarse tile spends its time between its samples, where a bake would not help.
  const bool isBaked = key.lod == 0 && sampler.isCrowded(latticeOf(key).box(), kCrowdedBrushes);
  if (!isBaked && sampler.culling() &&
      sampler.classify(latticeOf(key)) != BoxClassification::mixed) {
    return {.key = key, .skipped = true};
  }
  const Arena::Scope scope(sampler.arena());
  const TileSamples samples(key, isBaked, sampler);
  TileSurface surface{key, samples.solidRows()};
  if (key.lod == 0) {
    findFineCrossings(samples, sampler, surface);
  } else {
    findCoarseCrossings(samples, sampler, surface);
  }
  if (surface.crossings.empty()) {
    return {key};
  }
  surface.hash = hashOfPacked(packSurface(surface), key.lod);
  return surface;
}

}  // namespace VoxelForgeCore::detail
