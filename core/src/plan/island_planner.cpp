// Lays out a cluster: a winding chain of islands, up to two side islands, and the chain's route.
#include <algorithm>

#include "math/hash.h"
#include "math/trigonometry.h"
#include "plan/island_manifest.h"
#include "route/stance.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

/// The chain heads within this of +x, so it never comes back on itself.
constexpr double kWidestHeadingTurns = 0.16;
/// Ramps use at most this much of the grade allowed.
constexpr double kGradeShare = 0.85;
constexpr int kSideIslands = 2;
constexpr int kSideSiteTries = 32;

class ClusterPlanner {
 public:
  explicit ClusterPlanner(const FloatingIslandRecipeV1& recipe)
      : manifest_{recipe},
        recipe_(manifest_.recipe),
        random_(hashWords(recipe.seed, 0, 2)),
        deckQ_(recipe.bottomSubvoxels + recipe.deckHeightSubvoxels) {}

  FloatingIslandManifestV1 plan() && {
    manifest_.islands.push_back(finished(islandAt({}), deckQ_));
    addRoutePoint(toVoxels({0, 0, deckQ_}));
    while (std::ssize(manifest_.islands) < recipe_.islandCount) {
      const double turns = random_.between(-kWidestHeadingTurns, kWidestHeadingTurns);
      attach(siteBeside(manifest_.islands.back(), turns), manifest_.islands.size() - 1);
      for (const Vec3d& end : shapeOf(manifest_.connectors.back(), manifest_).rampEnds()) {
        addRoutePoint(end);
      }
      const FloatingIslandV1& island = manifest_.islands.back();
      addRoutePoint(toVoxels({island.x, island.y, island.topZ}));
    }
    for (int side = 0; side < kSideIslands; ++side) {
      if (random_.chance(recipe_.islandDensityQ16 / 65536.0)) {
        addSideIsland(side == 0 ? 0.25 : -0.25);
      }
    }
    return std::move(manifest_);
  }

 private:
  Vec3i siteBeside(const FloatingIslandV1& island, double turns) const {
    return Vec3i{island.x, island.y} +
           toQ(headingOfTurns(turns) * toVoxels(recipe_.spacingSubvoxels));
  }

  FloatingIslandV1 islandAt(const Vec3i& siteQ) {
    const double radiusQ = random_.between(recipe_.minRadiusSubvoxels, recipe_.maxRadiusSubvoxels);
    return {.id = static_cast<std::int32_t>(manifest_.islands.size() + 1),
            .x = siteQ.x,
            .y = siteQ.y,
            .radius = static_cast<std::int32_t>(radiusQ)};
  }

  FloatingIslandV1 finished(FloatingIslandV1 island, std::int32_t topQ) const {
    island.topZ = topQ;
    island.bottomZ = topQ - static_cast<std::int32_t>(
                                std::ceil(2.0 * island.radius * recipe_.rootDepthQ16 / 65536));
    return island;
  }

  /// Adds an island, at a height that a ramp from its parent can reach, and that ramp.
  void attach(const Vec3i& siteQ, std::size_t parentIndex) {
    const FloatingIslandV1 parent = manifest_.islands[parentIndex];
    const FloatingIslandV1 island = islandAt(siteQ);
    const double ramp = toVoxels(recipe_.spacingSubvoxels) - rimDistance(recipe_, parent) -
                        rimDistance(recipe_, island);
    const double steepest = kGradeShare * ramp * slopeOfGrade(recipe_.routeConstraints.maxGradeQ);
    const std::int32_t topQ = clampTo(parent.topZ + toQ(random_.between(-steepest, steepest)),
                                      deckQ_ - recipe_.heightVariationSubvoxels,
                                      deckQ_ + recipe_.heightVariationSubvoxels);
    manifest_.islands.push_back(finished(island, topQ));
    manifest_.connectors.push_back({.id = island.id - 1, .from = parent.id, .to = island.id});
  }

  void addSideIsland(double sideTurns) {
    const double clearance = toVoxels(recipe_.spacingSubvoxels) - 1;
    for (int attempt = 0; attempt < kSideSiteTries; ++attempt) {
      const auto parent = static_cast<std::size_t>(random_.below(recipe_.islandCount));
      const Vec3i siteQ =
          siteBeside(manifest_.islands[parent], sideTurns + random_.between(-0.1, 0.1));
      const auto isClear = [&](const FloatingIslandV1& other) {
        return length(toVoxels(siteQ - Vec3i{other.x, other.y})) >= clearance;
      };
      if (siteQ.x >= 0 && std::ranges::all_of(manifest_.islands, isClear)) {
        attach(siteQ, parent);
        return;
      }
    }
  }

  void addRoutePoint(const Vec3d& floor) {
    manifest_.route.push_back(
        {static_cast<std::int32_t>(manifest_.route.size() + 1),
         toQ(floor) + Vec3i{0, 0, standingHeightQ(recipe_.routeConstraints)}});
  }

  FloatingIslandManifestV1 manifest_;
  const FloatingIslandRecipeV1& recipe_;
  Random random_;
  std::int32_t deckQ_;
};

/// Fills in the bounds and the hash, and validates the whole.
FloatingIslandManifestV1 sealed(FloatingIslandManifestV1 manifest, const std::string& path) {
  for (FloatingIslandV1& island : manifest.islands) {
    const BoxQ bounds = IslandShape(manifest.recipe, island).bounds;
    island.bounds = {bounds.low, bounds.high};
  }
  for (FloatingIslandConnectorV1& connector : manifest.connectors) {
    const BoxQ bounds = shapeOf(connector, manifest).bounds;
    connector.bounds = {bounds.low, bounds.high};
  }
  manifest.rehash();
  return readIslands(JsonValue::parse(manifest.toJson(), kMaxManifestBytes, path));
}

FloatingIslandManifestV1 planRecipe(const JsonValue& document) {
  FloatingIslandRecipeV1 recipe;
  readDocument(document, [&](Fields& fields) { describeIslandRecipe(fields, recipe); });
  checkIslandRecipe(recipe, document);
  return sealed(ClusterPlanner(recipe).plan(), document.path());
}

}  // namespace

FloatingIslandManifestV1 planIslands(const JsonValue& document) {
  if (isRecipe(document) || !document.find("islands")) {
    return planRecipe(document);
  }
  FloatingIslandManifestV1 manifest;
  readDocument(document, [&](Fields& fields) { describeIslands(fields, manifest); });
  checkIslandLayout(manifest, document);
  return sealed(std::move(manifest), document.path());
}

}  // namespace detail

using namespace detail;

std::optional<FloatingIslandManifestV1> PlanFloatingIslandCluster(
    const FloatingIslandRecipeV1& recipe, std::string& error) {
  // Going through its text checks the recipe's ranges, with the same messages as for a file.
  FloatingIslandRecipeV1 visited = recipe;
  return PlanFloatingIslandCluster(
      writeDocument([&](Fields& fields) { describeIslandRecipe(fields, visited); }), error);
}

std::optional<FloatingIslandManifestV1> PlanFloatingIslandCluster(std::string_view json,
                                                                  std::string& error) {
  return reportErrors(error,
                      [&] { return planIslands(JsonValue::parse(json, kMaxManifestBytes)); });
}

}  // namespace VoxelForgeCore
