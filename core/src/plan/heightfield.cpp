#include "VoxelForgeCore/heightfield.h"

#include <algorithm>
#include <numeric>

#include "plan/heightfield_model.h"

namespace VoxelForgeCore {

using namespace detail;

Heightfield2D::Heightfield2D(const WorldAssemblyManifest& manifest, std::size_t stratum)
    : model_(std::make_shared<const HeightfieldModel>(manifest, stratum)) {}

const WorldAssemblyManifest& Heightfield2D::manifest() const { return model_->manifest(); }
const AssemblyStratum& Heightfield2D::stratum() const { return model_->stratum(); }

FieldContract Heightfield2D::contract() const {
  constexpr std::int32_t kEdgeQ = kCoordinateLimitVoxels * kVoxelQ;
  FieldContract contract{
      .reads = {"biome"},
      .writes = {"height", "rock", "water", "waterSurface"},
      .reserved = {"route", "surfaceTags"},
      .minFeatureSizeQ = kEdgeQ,
      .influence = {{-kEdgeQ, -kEdgeQ, stratum().bottomQ}, {kEdgeQ, kEdgeQ, stratum().topQ - 1}}};
  // Each octave halves the wavelength, and a bump is half a wavelength wide.
  const auto addDetail = [&](std::int32_t displacementQ, std::int32_t sizeQ) {
    contract.maxDisplacementQ = greater(contract.maxDisplacementQ, displacementQ);
    contract.minFeatureSizeQ = lesser(contract.minFeatureSizeQ, sizeQ);
  };
  for (const BiomeProfile& biome : manifest().recipe.biomes) {
    addDetail(biome.amplitudeQ + biome.reliefQ,
              biome.wavelengthQ >> HeightfieldModel::kGroundOctaves);
    if (stratum().cap) {
      const CapProfile cap = biome.cap.value_or(*stratum().cap);
      addDetail(cap.roughnessQ, cap.wavelengthQ >> HeightfieldModel::kCapOctaves);
    }
  }
  for (const PlacedFeature& feature : model_->features()) {
    if (feature.type == AssemblyFeature::Type::overhang) {
      const bool tapers = manifest().evaluatorVersion < kSupportEvaluator;
      addDetail(0, tapers ? 0 : feature.box.size().z);
    }
  }
  return contract;
}

HeightfieldSample Heightfield2D::point(std::int32_t xQ, std::int32_t yQ, std::int32_t zQ) const {
  const AssemblyStratum& own = stratum();
  const std::vector<BiomeProfile>& biomes = manifest().recipe.biomes;
  Arena arena;
  const Points points = Points::single(toWorldQ(toVoxels({xQ, yQ, zQ})), arena);
  const HeightfieldModel::Columns columns = model_->columnsOf(points, arena);
  float density = HeightfieldModel::kDensityLimit;
  const bool isInside = zQ >= own.bottomQ && zQ < own.topQ;
  if (isInside) {
    model_->writeDensities(points, columns, {&density, 1});
  }

  const auto shareOf = [&](std::size_t biome) {
    return columns.shares[biome].empty() ? 0.0f : columns.shares[biome][0];
  };
  std::vector<std::size_t> ranking(biomes.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::sort(ranking, {},
                    [&](std::size_t biome) { return std::pair(-shareOf(biome), biome); });
  const bool isBlended = ranking.size() > 1 && shareOf(ranking[1]) > 0;

  const bool isWet = isInside && density >= 0 && own.waterQ && zQ < *own.waterQ;
  return {.groundQ = own.bottomQ + toQ(columns.ground[0]),
          .capQ = own.cap ? own.bottomQ + toQ(columns.cap[0]) : own.topQ,
          .biomeId = biomes[ranking[0]].id,
          .neighborBiomeId = biomes[ranking[isBlended ? 1 : 0]].id,
          .blendQ16 = isBlended ? static_cast<std::int32_t>(shareOf(ranking[1]) * 65536) : 0,
          .densityQ = toDensityQ(density),
          .waterSurfaceQ = own.waterQ,
          .waterFillQ = isWet ? *own.waterQ - zQ : 0};
}

DensityInterval Heightfield2D::interval(std::int32_t minXQ, std::int32_t minYQ, std::int32_t minZQ,
                                        std::int32_t maxXQ, std::int32_t maxYQ,
                                        std::int32_t maxZQ) const {
  const BoxQ box{{minXQ, minYQ, minZQ}, {maxXQ, maxYQ, maxZQ}};
  const auto isShelfInBox = [&](const PlacedFeature& feature) {
    return feature.type == AssemblyFeature::Type::overhang && feature.box.meets(box);
  };
  if (!isValidBox(box) || std::ranges::any_of(model_->features(), isShelfInBox)) {
    return {};
  }
  BoxQ inside = box;
  inside.low.z = greater(minZQ, stratum().bottomQ);
  inside.high.z = lesser(maxZQ, stratum().topQ - 1);
  const Range outside = Range::of(HeightfieldModel::kDensityLimit);
  Range range = isValidBox(inside) ? model_->bound(inside) : outside;
  if (inside != box) {
    range = range.joined(outside);
  }
  return {true, toDensityQ(range.low), toDensityQ(range.high)};
}

}  // namespace VoxelForgeCore
