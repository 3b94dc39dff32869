// The one evaluator behind Heightfield2D and the world_assembly op.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/heightfield.h"
#include "math/noise.h"
#include "plan/assembly_biomes.h"
#include "plan/assembly_features.h"

namespace VoxelForgeCore::detail {

/// Immutable, and safe to share between threads. It knows no limit in z: its callers apply theirs.
class HeightfieldModel {
 public:
  static constexpr float kDensityLimit = kHeightfieldDensityLimitQ * kVoxelsPerQ;
  static constexpr int kGroundOctaves = 4;
  static constexpr int kCapOctaves = 3;

  /// Arrays over `points.columns()`. Heights are in voxels above the stratum's bottom.
  struct Columns {
    BiomeShares shares;
    std::span<float> ground;
    /// Far above the stratum if it has no cap.
    std::span<float> cap;
    /// About the slope of the cliff face here, or 0.
    std::span<float> cliffSlope;
  };

  /// The manifest must be valid but for its routes and hashes. The fields that its evaluator
  /// version lacks are reset here, so that evaluation need not check the version.
  HeightfieldModel(WorldAssemblyManifest manifest, std::size_t stratum);

  static const HeightfieldModel& of(const Heightfield2D& field) { return *field.model_; }

  const WorldAssemblyManifest& manifest() const { return manifest_; }
  const AssemblyStratum& stratum() const { return manifest_.plan.strata[stratumIndex_]; }
  std::size_t stratumIndex() const { return stratumIndex_; }
  std::span<const PlacedFeature> features() const { return features_; }

  Columns columnsOf(const Points& points, Arena& arena) const;
  /// About the distance to the surface, saturated, and negative in rock.
  void writeDensities(const Points& points, const Columns& columns,
                      std::span<float> densities) const;
  /// For positions that lie close together.
  std::vector<float> densitiesAt(std::span<const Vec3d> positions) const;
  /// The world z of the ground.
  double groundAt(double x, double y) const;

  /// Holds every density in the box, with a margin for rounding.
  Range bound(const BoxQ& box) const;

 private:
  struct Cap {
    Cap(const CapProfile& profile, const AssemblyStratum& stratum, std::uint64_t seed);

    float height;
    float roughness;
    Noise noise;
  };

  struct Biome {
    Biome(const BiomeProfile& profile, const AssemblyStratum& stratum, std::int64_t seed);

    template <typename T>
    T ground(const T& rolling, const T& ridged) const;

    float baseHeight;
    float amplitude;
    float relief;
    float beachWidth;
    float cliffLimit;
    std::optional<float> water;
    Displacement warp;
    Noise hills;
    Noise ridges;
    std::optional<Cap> cap;
  };

  void addBiome(const Biome& biome, std::span<const float> shares, const Points& columns,
                const Columns& result, Arena& arena) const;
  void applyFeature(const PlacedFeature& feature, const Points& columns,
                    std::span<const float> cliffLimits, const Columns& result, Arena& arena) const;

  WorldAssemblyManifest manifest_;
  std::size_t stratumIndex_;
  AssemblyBiomes map_;
  std::vector<Biome> biomes_;
  std::vector<PlacedFeature> features_;
  Noise raggedEdge_;
};

}  // namespace VoxelForgeCore::detail
