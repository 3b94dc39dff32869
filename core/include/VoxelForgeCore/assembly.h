// A recipe and a plan for heightfield strata, in integers and with content hashes. The fields that
// an evaluator version lacks are not written, hashed or evaluated. docs/assembly.md has the ranges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/plan.h"
#include "VoxelForgeCore/route.h"

namespace VoxelForgeCore {

inline constexpr std::size_t kMaxAssemblyBiomes = 8;

/// The rock ceiling of a stratum.
struct CapProfile {
  /// Below the stratum's top.
  std::int32_t depthQ = 16 * 256;
  /// How far formations hang below that.
  std::int32_t roughnessQ = 12 * 256;
  std::int32_t wavelengthQ = 48 * 256;

  friend bool operator==(const CapProfile&, const CapProfile&) = default;
};

/// The ground of one biome.
struct BiomeProfile {
  std::int32_t id{};
  /// The palette id of its topsoil.
  std::int32_t material = 3;
  /// Above the stratum's bottom.
  std::int32_t baseHeightQ = 64 * 256;
  std::int32_t amplitudeQ = 12 * 256;
  std::int32_t wavelengthQ = 256 * 256;

  // From evaluator 2.
  std::int32_t temperatureQ16 = 32768;
  std::int32_t moistureQ16 = 32768;
  /// The height of ridges.
  std::int32_t reliefQ = 0;
  std::int32_t heightWarpQ = 0;
  std::int32_t beachWidthQ = 6 * 256;
  /// The most that one cliff feature raises its ground.
  std::int32_t cliffLimitQ = 48 * 256;
  /// Replaces the cap of a stratum that has one.
  std::optional<CapProfile> cap;

  friend bool operator==(const BiomeProfile&, const BiomeProfile&) = default;
};

/// The warped Voronoi cells that each hold one biome.
struct BiomeMapSettings {
  std::int32_t cellSizeQ = 384 * 256;
  std::int32_t blendWidthQ = 96 * 256;
  std::int32_t warpQ = 64 * 256;
  std::int32_t warpWavelengthQ = 384 * 256;
  /// From evaluator 2.
  std::int32_t climateWavelengthQ = 768 * 256;

  friend bool operator==(const BiomeMapSettings&, const BiomeMapSettings&) = default;
};

/// What all the strata share.
struct AssemblyRecipe {
  std::int64_t seed{};
  BiomeMapSettings biomeMap;
  std::vector<BiomeProfile> biomes;
  std::uint64_t hash{};

  friend bool operator==(const AssemblyRecipe&, const AssemblyRecipe&) = default;
};

/// A shape placed in a stratum by hand.
struct AssemblyFeature {
  enum class Type : std::int32_t { cliff = 1, overhang = 2, cap = 3 };

  std::int32_t id{};
  Type type = Type::overhang;
  /// Its heights are clipped to the stratum.
  SubvoxelBox box;
  /// The width over which it fades in from the sides of its box.
  std::int32_t featherQ = 8 * 256;
  /// For a cliff: the direction from its foot to its high side, in 1/256 degree from +x.
  std::int32_t headingQ = 0;

  friend bool operator==(const AssemblyFeature&, const AssemblyFeature&) = default;
};

/// A stratum's Route, in integers.
struct AssemblyRoute {
  std::int32_t corridorRadiusQ = 8 * 256;
  /// From evaluator 4. Earlier ones use the defaults.
  RouteConstraints constraints;
  /// None, or at least two. Evaluator 4 needs some.
  std::vector<RoutePoint> points;

  friend bool operator==(const AssemblyRoute&, const AssemblyRoute&) = default;
};

struct AssemblyStratum {
  std::int32_t id{};
  /// It spans bottomQ <= z < topQ.
  std::int32_t bottomQ = -256 * 256;
  std::int32_t topQ = 0;
  /// Without one, it is open up to its top.
  std::optional<CapProfile> cap;
  /// From evaluator 2: the z of the water's surface, and the features.
  std::optional<std::int32_t> waterQ;
  std::vector<AssemblyFeature> features;
  AssemblyRoute route;
  std::uint64_t hash{};

  friend bool operator==(const AssemblyStratum&, const AssemblyStratum&) = default;
};

struct AssemblyPlan {
  /// From the top down.
  std::vector<AssemblyStratum> strata;
  std::uint64_t hash{};

  friend bool operator==(const AssemblyPlan&, const AssemblyPlan&) = default;
};

/// A plain value. Errors give the JSON path and the cause.
struct WorldAssemblyManifest {
  std::int32_t evaluatorVersion = 4;
  AssemblyRecipe recipe;
  AssemblyPlan plan;
  std::uint64_t hash{};

  /// Gives only a valid manifest.
  static std::optional<WorldAssemblyManifest> FromJson(std::string_view json, std::string& error);
  /// Checks every range, relation and hash.
  bool validate(std::string& error) const;
  /// Recomputes the hashes, after a change.
  void rehash();
  /// Writes the values and hashes as they are, valid or not.
  std::string toJson() const;

  friend bool operator==(const WorldAssemblyManifest&, const WorldAssemblyManifest&) = default;
};

/// Turns a hand-written recipe, or a manifest whose hashes are stale, into a valid manifest. It
/// finds a walkable route through each stratum's `stops`. It runs no audit.
std::optional<WorldAssemblyManifest> PlanWorldAssembly(std::string_view json, std::string& error);

}  // namespace VoxelForgeCore
