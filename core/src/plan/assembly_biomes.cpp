#include "plan/assembly_biomes.h"

#include <algorithm>
#include <limits>

#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

/// A box wider than this many cells is taken to hold every biome.
constexpr int kWidestBoundedBiomeCells = 6;
constexpr float kUnreached = std::numeric_limits<float>::max();

}  // namespace

AssemblyBiomes::AssemblyBiomes(AssemblyRecipe recipe, bool byClimate)
    : recipe_(std::move(recipe)),
      byClimate_(byClimate),
      blendWidth_(floatVoxels(recipe_.biomeMap.blendWidthQ)),
      warp_(hashWords(recipe_.seed, AssemblyStream::mapWarp), toVoxels(recipe_.biomeMap.warpQ),
            1 / toVoxels(recipe_.biomeMap.warpWavelengthQ), 2, /*planar=*/true) {}

double AssemblyBiomes::climate(int channel, std::int32_t xQ, std::int32_t yQ) const {
  const std::int32_t cellQ = recipe_.biomeMap.climateWavelengthQ;
  const std::int32_t column = floorDivide(xQ, cellQ);
  const std::int32_t row = floorDivide(yQ, cellQ);
  const auto corner = [&](int right, int up) {
    return Random(
               hashWords(recipe_.seed, AssemblyStream::climate, channel, column + right, row + up))
        .unit();
  };
  const double alongX = smoothStep(static_cast<double>(xQ - column * cellQ) / cellQ);
  const double alongY = smoothStep(static_cast<double>(yQ - row * cellQ) / cellQ);
  return mix(mix(corner(0, 0), corner(1, 0), alongX), mix(corner(0, 1), corner(1, 1), alongX),
             alongY);
}

std::size_t AssemblyBiomes::biomeByClimate(std::int32_t xQ, std::int32_t yQ) const {
  const Vec3d here = Vec3d{climate(0, xQ, yQ), climate(1, xQ, yQ)} * 65536;
  const auto nearest = std::ranges::min_element(recipe_.biomes, {}, [&](const BiomeProfile& biome) {
    return length(convert<double>(Vec3i{biome.temperatureQ16, biome.moistureQ16}) - here);
  });
  return static_cast<std::size_t>(nearest - recipe_.biomes.begin());
}

std::vector<AssemblyBiomes::Site> AssemblyBiomes::sitesFor(const BoxQ& box) const {
  // A site lies in the middle 40% of its cell. So a point is under one cell from its own cell's
  // site, and over 1.3 cells from a site two cells off. The blend is at most a quarter of a cell,
  // so such a far site has no weight.
  const std::int32_t cellQ = recipe_.biomeMap.cellSizeQ;
  struct Candidate {
    Site site;
    float leastDistance;
  };
  std::vector<Candidate> candidates;
  float nearestAtMost = kUnreached;
  for (int row = floorDivide(box.low.y, cellQ) - 1; row <= floorDivide(box.high.y, cellQ) + 1;
       ++row) {
    for (int column = floorDivide(box.low.x, cellQ) - 1;
         column <= floorDivide(box.high.x, cellQ) + 1; ++column) {
      Random random(hashWords(recipe_.seed, AssemblyStream::sites, column, row));
      const Site site{
          column * cellQ + static_cast<std::int32_t>(random.between(0.3, 0.7) * cellQ),
          row * cellQ + static_cast<std::int32_t>(random.between(0.3, 0.7) * cellQ),
          static_cast<std::size_t>(random.below(static_cast<int>(recipe_.biomes.size())))};
      const Range distance =
          root(squared(offsetRange(box, 0, site.xQ)) + squared(offsetRange(box, 1, site.yQ)));
      nearestAtMost = lesser(nearestAtMost, distance.high);
      candidates.push_back({site, distance.low});
    }
  }
  std::vector<Site> sites;
  for (auto [site, leastDistance] : candidates) {
    if (leastDistance < nearestAtMost + blendWidth_ + 1) {
      site.biome = byClimate_ ? biomeByClimate(site.xQ, site.yQ) : site.biome;
      sites.push_back(site);
    }
  }
  return sites;
}

BiomeShares AssemblyBiomes::shares(const Points& columns, Arena& arena) const {
  const std::size_t count = columns.size();
  const Points warped = warp_.apply(columns, arena);
  const std::vector<Site> sites = sitesFor(warped.box);
  const auto distanceTo = [x = warped.x, y = warped.y](const Site& site, std::size_t i) {
    return root(squared(offsetVoxels(x[i], site.xQ)) + squared(offsetVoxels(y[i], site.yQ)));
  };
  const std::span<float> nearest = arena.filled(count, kUnreached);
  for (const Site& site : sites) {
    forEach(count, [=](std::size_t i) { nearest[i] = lesser(nearest[i], distanceTo(site, i)); });
  }

  BiomeShares shares;
  const std::span<float> totals = arena.filled(count, 0.0f);
  for (const Site& site : sites) {
    if (shares[site.biome].empty()) {
      shares[site.biome] = arena.filled(count, 0.0f);
    }
    forEach(count, [=, own = shares[site.biome], width = blendWidth_](std::size_t i) {
      const float weight = smoothStep(1 - (distanceTo(site, i) - nearest[i]) / width);
      own[i] += weight;
      totals[i] += weight;
    });
  }
  for (const std::span<float> own : shares) {
    forEach(own.size(), [=](std::size_t i) { own[i] /= totals[i]; });
  }
  return shares;
}

std::bitset<kMaxAssemblyBiomes> AssemblyBiomes::biomesIn(const BoxQ& box) const {
  if (greater(box.size().x, box.size().y) > kWidestBoundedBiomeCells * recipe_.biomeMap.cellSizeQ) {
    return (1U << recipe_.biomes.size()) - 1;
  }
  std::bitset<kMaxAssemblyBiomes> biomes;
  for (const Site& site : sitesFor(warp_.bound(box))) {
    biomes.set(site.biome);
  }
  return biomes;
}

}  // namespace VoxelForgeCore::detail
