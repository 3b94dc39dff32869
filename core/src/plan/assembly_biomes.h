// An assembly's biome map: warped Voronoi cells, each of which holds one biome.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <vector>

#include "VoxelForgeCore/assembly.h"
#include "math/displacement.h"

namespace VoxelForgeCore::detail {

/// For each biome, its share of each column. The array is empty where the share is 0 throughout.
using BiomeShares = std::array<std::span<float>, kMaxAssemblyBiomes>;

/// Immutable, and safe to share between threads.
class AssemblyBiomes {
 public:
  /// Cells take the biome nearest their climate or, without `byClimate`, one at random.
  AssemblyBiomes(AssemblyRecipe recipe, bool byClimate);

  /// Shares sum to 1, and are continuous, also where three biomes meet. The cost grows with the
  /// cells that the columns' box meets.
  BiomeShares shares(const Points& columns, Arena& arena) const;

  /// Holds every biome that has a share somewhere in the box.
  std::bitset<kMaxAssemblyBiomes> biomesIn(const BoxQ& box) const;

 private:
  struct Site {
    std::int32_t xQ;
    std::int32_t yQ;
    std::size_t biome;
  };

  /// Every site that weighs on some point of a warped box, in an order that no box changes.
  std::vector<Site> sitesFor(const BoxQ& box) const;
  std::size_t biomeByClimate(std::int32_t xQ, std::int32_t yQ) const;
  double climate(int channel, std::int32_t xQ, std::int32_t yQ) const;

  AssemblyRecipe recipe_;
  bool byClimate_;
  float blendWidth_;
  Displacement warp_;
};

/// The random streams that an assembly draws from its seed.
enum class AssemblyStream { mapWarp, sites, climate, biome, cap, cliffEdge };

}  // namespace VoxelForgeCore::detail
