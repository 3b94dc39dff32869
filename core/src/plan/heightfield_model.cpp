#include "plan/heightfield_model.h"

#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

using Type = AssemblyFeature::Type;

/// Stands in for the cap of an open stratum.
constexpr float kNoCapHeight = 16384;
/// Covers rounding in heights of several thousand voxels.
constexpr float kHeightfieldMargin = 1.0f / 64;
constexpr std::int32_t kShelfReachQ = kHeightfieldDensityLimitQ + kVoxelQ;

/// Flattens heights near the water level. It only rises with `aboveWater`.
float beach(float aboveWater, float width) {
  return aboveWater * smoothStep(magnitude(aboveWater) / width);
}

Range beach(const Range& aboveWater, float width) {
  return aboveWater.mapped([width](float height) { return beach(height, width); });
}

WorldAssemblyManifest withVersionGates(WorldAssemblyManifest manifest) {
  if (manifest.evaluatorVersion < kLandscapeEvaluator) {
    for (BiomeProfile& biome : manifest.recipe.biomes) {
      biome = {biome.id, biome.material, biome.baseHeightQ, biome.amplitudeQ, biome.wavelengthQ};
    }
    for (AssemblyStratum& stratum : manifest.plan.strata) {
      stratum.waterQ.reset();
      stratum.features.clear();
    }
  }
  return manifest;
}

}  // namespace

HeightfieldModel::Cap::Cap(const CapProfile& profile, const AssemblyStratum& stratum,
                           std::uint64_t seed)
    : height(floatVoxels(stratum.topQ - stratum.bottomQ - profile.depthQ)),
      roughness(floatVoxels(profile.roughnessQ)),
      noise(Noise::planar(seed, 1 / toVoxels(profile.wavelengthQ), kCapOctaves)) {}

HeightfieldModel::Biome::Biome(const BiomeProfile& profile, const AssemblyStratum& stratum,
                               std::int64_t seed)
    : baseHeight(floatVoxels(profile.baseHeightQ)),
      amplitude(floatVoxels(profile.amplitudeQ)),
      relief(floatVoxels(profile.reliefQ)),
      beachWidth(floatVoxels(profile.beachWidthQ)),
      cliffLimit(floatVoxels(profile.cliffLimitQ)),
      warp(hashWords(seed, AssemblyStream::biome, stratum.id, profile.id, 0),
           toVoxels(profile.heightWarpQ), 1 / toVoxels(profile.wavelengthQ), 2, /*planar=*/true),
      hills(Noise::planar(hashWords(seed, AssemblyStream::biome, stratum.id, profile.id, 1),
                          1 / toVoxels(profile.wavelengthQ), kGroundOctaves)),
      ridges(Noise::planar(hashWords(seed, AssemblyStream::biome, stratum.id, profile.id, 2),
                           1 / toVoxels(profile.wavelengthQ), kGroundOctaves, NoiseType::ridged)) {
  if (stratum.waterQ && beachWidth > 0) {
    water = offsetVoxels(*stratum.waterQ, stratum.bottomQ);
  }
  if (stratum.cap) {
    cap.emplace(profile.cap.value_or(*stratum.cap), stratum,
                hashWords(seed, AssemblyStream::cap, stratum.id));
  }
}

template <typename T>
T HeightfieldModel::Biome::ground(const T& rolling, const T& ridged) const {
  const T height = rolling * amplitude + squared((ridged + 1.0f) * 0.5f) * relief + baseHeight;
  return water ? beach(height - *water, beachWidth) + *water : height;
}

HeightfieldModel::HeightfieldModel(WorldAssemblyManifest manifest, std::size_t stratum)
    : manifest_(withVersionGates(std::move(manifest))),
      stratumIndex_(stratum),
      map_(manifest_.recipe, manifest_.evaluatorVersion >= kLandscapeEvaluator),
      raggedEdge_(
          Noise::planar(hashWords(manifest_.recipe.seed, AssemblyStream::cliffEdge), 0.025, 3)) {
  const AssemblyStratum& own = manifest_.plan.strata.at(stratum);
  for (const BiomeProfile& profile : manifest_.recipe.biomes) {
    biomes_.emplace_back(profile, own, manifest_.recipe.seed);
  }
  for (const AssemblyFeature& feature : own.features) {
    features_.emplace_back(feature, own, manifest_.evaluatorVersion >= kSupportEvaluator);
  }
}

void HeightfieldModel::addBiome(const Biome& biome, std::span<const float> shares,
                                const Points& columns, const Columns& result, Arena& arena) const {
  const Arena::Scope scope(arena);
  const Points warped = biome.warp.apply(columns, arena);
  const std::span<const float> hills = biome.hills.sample(warped, arena);
  const std::span<const float> ridges =
      biome.relief > 0 ? biome.ridges.sample(warped, arena) : hills;
  forEach(columns.size(), [=, &biome, ground = result.ground](std::size_t i) {
    ground[i] += shares[i] * biome.ground(hills[i], ridges[i]);
  });
  if (biome.cap) {
    const std::span<const float> noise = biome.cap->noise.sample(columns, arena);
    forEach(columns.size(), [=, &own = *biome.cap, cap = result.cap](std::size_t i) {
      cap[i] += shares[i] * (own.height - magnitude(noise[i]) * own.roughness);
    });
  }
}

void HeightfieldModel::applyFeature(const PlacedFeature& feature, const Points& columns,
                                    std::span<const float> cliffLimits, const Columns& result,
                                    Arena& arena) const {
  const Arena::Scope scope(arena);
  const std::span<const float> ragged = raggedEdge_.sample(columns, arena);
  forEach(columns.size(), [&](std::size_t i) {
    const float x = offsetVoxels(columns.x[i], feature.centreQ.x);
    const float y = offsetVoxels(columns.y[i], feature.centreQ.y);
    if (feature.type == Type::cap) {
      result.cap[i] = feature.loweredCap(result.cap[i], x, y, ragged[i]);
      return;
    }
    const float share = feature.cliffShare(x, y, ragged[i]);
    const float rise = feature.cliffRise(result.ground[i], cliffLimits[i]);
    result.ground[i] += rise * share;
    result.cliffSlope[i] += rise * share * (1 - share) / 2;
  });
}

HeightfieldModel::Columns HeightfieldModel::columnsOf(const Points& points, Arena& arena) const {
  const Points columns = points.columns();
  const std::size_t count = columns.size();
  const Columns result{map_.shares(columns, arena), arena.filled(count, 0.0f),
                       arena.filled(count, stratum().cap ? 0.0f : kNoCapHeight),
                       arena.filled(count, 0.0f)};
  const std::span<float> cliffLimits = arena.filled(count, 0.0f);
  // Finished heights are blended, never parameters. A share of 0 adds 0, and so changes no bit.
  for (std::size_t index = 0; index < biomes_.size(); ++index) {
    const std::span<const float> shares = result.shares[index];
    if (!shares.empty()) {
      addBiome(biomes_[index], shares, columns, result, arena);
      forEach(count, [=, limit = biomes_[index].cliffLimit](std::size_t i) {
        cliffLimits[i] += shares[i] * limit;
      });
    }
  }
  for (const PlacedFeature& feature : features_) {
    if (feature.type != Type::overhang && feature.coversColumnsOf(columns.box)) {
      applyFeature(feature, columns, cliffLimits, result, arena);
    }
  }
  return result;
}

void HeightfieldModel::writeDensities(const Points& points, const Columns& columns,
                                      std::span<float> densities) const {
  const std::int32_t bottomQ = stratum().bottomQ;
  forEachInColumns(points, [=, zQ = points.z, ground = columns.ground, cap = columns.cap](
                               std::size_t i, std::size_t column) {
    const float z = offsetVoxels(zQ[i], bottomQ);
    densities[i] =
        clampTo(lesser(z - ground[column], cap[column] - z), -kDensityLimit, kDensityLimit);
  });
  for (const PlacedFeature& feature : features_) {
    if (feature.type == Type::overhang && feature.box.grown(kShelfReachQ).meets(points.box)) {
      forEach(points.size(), [=](std::size_t i) {
        const float shelf = feature.shelf(offsetVoxels(points.x[i], feature.centreQ.x),
                                          offsetVoxels(points.y[i], feature.centreQ.y),
                                          offsetVoxels(points.z[i], bottomQ));
        densities[i] = lesser(densities[i], greater(shelf, -kDensityLimit));
      });
    }
  }
}

std::vector<float> HeightfieldModel::densitiesAt(std::span<const Vec3d> positions) const {
  Arena arena;
  const Points points = toPoints(positions, arena);
  std::vector<float> densities(positions.size());
  writeDensities(points, columnsOf(points, arena), densities);
  return densities;
}

double HeightfieldModel::groundAt(double x, double y) const {
  Arena arena;
  return toVoxels(stratum().bottomQ) +
         columnsOf(Points::single(toWorldQ({x, y, 0}), arena), arena).ground[0];
}

Range HeightfieldModel::bound(const BoxQ& box) const {
  // A blend lies between the least and the greatest of what it blends.
  constexpr Range kNothing{kNoCapHeight, -kNoCapHeight};
  Range ground = kNothing;
  Range cap = stratum().cap ? kNothing : Range::of(kNoCapHeight);
  Range cliffLimit = kNothing;
  const auto present = map_.biomesIn(box);
  for (std::size_t index = 0; index < biomes_.size(); ++index) {
    if (!present[index]) {
      continue;
    }
    const Biome& biome = biomes_[index];
    const BoxQ warped = biome.warp.bound(box);
    ground = ground.joined(biome.ground(biome.hills.bound(warped),
                                        biome.relief > 0 ? biome.ridges.bound(warped) : Range{}));
    cliffLimit = cliffLimit.joined(Range::of(biome.cliffLimit));
    if (biome.cap) {
      cap = cap.joined(biome.cap->height -
                       magnitude(biome.cap->noise.bound(box)) * biome.cap->roughness);
    }
  }

  const Range z = offsetRange(box, 2, stratum().bottomQ);
  Range shelves = Range::of(kDensityLimit);
  for (const PlacedFeature& feature : features_) {
    const Range x = offsetRange(box, 0, feature.centreQ.x);
    const Range y = offsetRange(box, 1, feature.centreQ.y);
    if (feature.type == Type::overhang) {
      shelves = lesser(shelves, feature.shelf(x, y, z));
    } else if (feature.type == Type::cap && feature.coversColumnsOf(box)) {
      cap = feature.loweredCap(cap, x, y, raggedEdge_.bound(box));
    } else if (feature.coversColumnsOf(box)) {
      const Range share = feature.cliffShare(x, y, raggedEdge_.bound(box));
      ground = ground + feature.cliffRise(ground, cliffLimit) * share;
    }
  }
  return clampTo(lesser(lesser(z - ground, cap - z), shelves).padded(kHeightfieldMargin),
                 -kDensityLimit, kDensityLimit);
}

}  // namespace VoxelForgeCore::detail
