// The fields of an island manifest, in the order of its hash, and what makes one valid.
#include "plan/island_manifest.h"

#include <algorithm>

#include "route/route_rules.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

using namespace rule;

constexpr int kMaxChainIslands = 16;
constexpr std::size_t kMaxIslands = kMaxChainIslands + 2;
constexpr std::size_t kMaxConnectors = 32;
constexpr int kClusterReachVoxels = 16384;

constexpr FieldRule height(std::string_view name) {
  return fine(name, -kPlanHeightLimitVoxels, kPlanHeightLimitVoxels);
}

constexpr FieldRule radius(std::string_view name) { return fine(name, 8, 160); }

void describeRecipeFields(Fields& fields, FloatingIslandRecipeV1& recipe) {
  fields.version(whole("geometry_version", 1, kOpenBelowGeometry), recipe.geometryVersion, true);
  fields.seed(recipe.seed);
  fields.integer(height("bottom"), recipe.bottomSubvoxels);
  fields.integer(height("top"), recipe.topSubvoxels);
  fields.integer(fine("boundary_seal", 0, 64), recipe.boundarySealSubvoxels);
  fields.integer(fine("deck_height", 0, 4096), recipe.deckHeightSubvoxels);
  fields.integer(fine("height_variation", 0, 1024), recipe.heightVariationSubvoxels);
  fields.integer(whole("island_count", 2, kMaxChainIslands), recipe.islandCount);
  fields.integer(share("island_density"), recipe.islandDensityQ16);
  fields.integer(fine("spacing", 32, 512), recipe.spacingSubvoxels);
  fields.integer(radius("min_radius"), recipe.minRadiusSubvoxels);
  fields.integer(radius("max_radius"), recipe.maxRadiusSubvoxels);
  fields.integer(share("root_depth", 0.25, 2), recipe.rootDepthQ16);
  fields.integer(share("top_flattening", 0.25, 0.9375), recipe.topFlatteningQ16);
  fields.integer(share("taper"), recipe.taperQ16);
  fields.integer(fine("contour_warp", 0, 64), recipe.contourWarpSubvoxels);
  fields.integer(fine("roughness", 0, 8), recipe.roughnessSubvoxels);
  fields.integer(fine("blend", 0, 4), recipe.blendSubvoxels);
  fields.integer(fine("connector_width", 2, 64), recipe.connectorWidthSubvoxels);
  fields.integer(fine("connector_thickness", 2, 32), recipe.connectorThicknessSubvoxels);
  fields.since(kRootedGeometry, [&](Fields& later) {
    later.integer(fine("connector_arch", 0, 64), recipe.connectorArchSubvoxels);
  });
  fields.integer(fine("corridor_radius", 0, kMaxCorridorRadiusVoxels),
                 recipe.corridorRadiusSubvoxels);
  fields.object("constraints",
                [&](Fields& inner) { describeConstraints(inner, recipe.routeConstraints); });
}

void describeIsland(Fields& fields, FloatingIslandV1& island) {
  fields.integer(fine("x", -kClusterReachVoxels, kClusterReachVoxels), island.x);
  fields.integer(fine("y", -kClusterReachVoxels, kClusterReachVoxels), island.y);
  fields.integer(height("top_z"), island.topZ);
  fields.integer(height("bottom_z"), island.bottomZ);
  fields.integer(radius("radius"), island.radius);
  describeBox(fields, island.bounds);
}

void describeConnector(Fields& fields, FloatingIslandConnectorV1& connector) {
  fields.integer(whole("from", kId.lowest, kId.highest), connector.from);
  fields.integer(whole("to", kId.lowest, kId.highest), connector.to);
  fields.flag("sharp", connector.sharp);
  describeBox(fields, connector.bounds);
}

const FloatingIslandV1* findIsland(const FloatingIslandManifestV1& manifest, std::int32_t id) {
  const auto island = std::ranges::find(manifest.islands, id, &FloatingIslandV1::id);
  return island == manifest.islands.end() ? nullptr : &*island;
}

void checkConnectors(const FloatingIslandManifestV1& manifest, const std::string& path) {
  requireUniqueIds(manifest.connectors, path);
  for (std::size_t index = 0; index < manifest.connectors.size(); ++index) {
    const FloatingIslandV1* from = findIsland(manifest, manifest.connectors[index].from);
    const FloatingIslandV1* to = findIsland(manifest, manifest.connectors[index].to);
    require(from != nullptr, indexed(path, index) + ".from", "no island has this id");
    require(to != nullptr, indexed(path, index) + ".to", "no island has this id");
    require(length(toVoxels({to->x - from->x, to->y - from->y, 0})) >=
                rimDistance(manifest.recipe, *from) + rimDistance(manifest.recipe, *to) + 1,
            indexed(path, index), "its islands leave no gap for it to cross");
  }
  std::set<std::int32_t> reached{manifest.islands.front().id};
  for (std::size_t round = 0; round < manifest.islands.size(); ++round) {
    for (const FloatingIslandConnectorV1& connector : manifest.connectors) {
      if (reached.contains(connector.from) || reached.contains(connector.to)) {
        reached.insert({connector.from, connector.to});
      }
    }
  }
  require(reached.size() == manifest.islands.size(), path, "they do not join all the islands");
}

void checkBoundsAndRoute(const FloatingIslandManifestV1& manifest, const JsonValue& document) {
  const FloatingIslandRecipeV1& recipe = manifest.recipe;
  const auto checkBounds = [&](const SubvoxelBox& given, const BoxQ& needed,
                               const std::string& path) {
    require(toBoxQ(given).contains(needed), path,
            "min and max do not hold all that it shapes; `voxelforge plan` renews them");
  };
  for (std::size_t index = 0; index < manifest.islands.size(); ++index) {
    const FloatingIslandV1& island = manifest.islands[index];
    checkBounds(island.bounds, IslandShape(recipe, island).bounds,
                indexed(pathOf(document, "islands"), index));
  }
  for (std::size_t index = 0; index < manifest.connectors.size(); ++index) {
    const FloatingIslandConnectorV1& connector = manifest.connectors[index];
    checkBounds(connector.bounds, shapeOf(connector, manifest).bounds,
                indexed(pathOf(document, "connectors"), index));
  }
  const std::string path = pathOf(document, "route");
  checkRoute(routeOf(manifest), {path, pathOf(document, "recipe.corridor_radius"),
                                 pathOf(document, "recipe.constraints")});
  checkRoutePoints(manifest.route, recipe.routeConstraints, recipe.bottomSubvoxels,
                   recipe.topSubvoxels - recipe.boundarySealSubvoxels, path);
}

}  // namespace

void describeIslandRecipe(Fields& root, FloatingIslandRecipeV1& recipe) {
  root.header(PlanFamily::floatingIslands);
  root.object("recipe", [&](Fields& inner) { describeRecipeFields(inner, recipe); });
}

void describeIslands(Fields& fields, FloatingIslandManifestV1& manifest) {
  fields.hashed(manifest.hash, [&](Fields& root) {
    describeIslandRecipe(root, manifest.recipe);
    root.items("islands", manifest.islands, 2, kMaxIslands, describeIsland);
    root.items("connectors", manifest.connectors, 1, kMaxConnectors, describeConnector);
    root.items("route", manifest.route, 2, kMaxRouteWaypoints, describeRoutePoint);
  });
}

void checkIslandRecipe(const FloatingIslandRecipeV1& recipe, const JsonValue& document) {
  const std::string path = pathOf(document, "recipe.");
  const auto requireAtLeast = [&](const char* name, std::int32_t valueQ, std::int64_t leastQ,
                                  const std::string& reason) {
    require(valueQ >= leastQ, path + name,
            "must be at least " + formatNumber(std::ceil(static_cast<double>(leastQ) / kVoxelQ)) +
                " voxels, " + reason);
  };
  const RouteConstraints& player = recipe.routeConstraints;
  const std::int32_t rimQ =
      recipe.maxRadiusSubvoxels + recipe.contourWarpSubvoxels + recipe.roughnessSubvoxels;
  const std::int64_t rootQ =
      std::int64_t{recipe.maxRadiusSubvoxels} * recipe.rootDepthQ16 / 32768 + 1;
  const std::int32_t marginQ = recipe.heightVariationSubvoxels + recipe.boundarySealSubvoxels;

  requireAtLeast("max_radius", recipe.maxRadiusSubvoxels, recipe.minRadiusSubvoxels,
                 "which is min_radius");
  requireAtLeast("min_radius", recipe.minRadiusSubvoxels,
                 greater(2 * (recipe.contourWarpSubvoxels + recipe.roughnessSubvoxels),
                         recipe.connectorWidthSubvoxels),
                 "to hold contour_warp, roughness and connector_width");
  requireAtLeast("spacing", recipe.spacingSubvoxels, 2 * rimQ + kMinRampVoxels * kVoxelQ,
                 "to leave a gap between the widest islands");
  requireAtLeast("connector_width", recipe.connectorWidthSubvoxels,
                 2 * (player.capsuleRadiusQ + kVoxelQ) + recipe.connectorThicknessSubvoxels / 2,
                 "to carry the capsule");
  requireAtLeast("deck_height", recipe.deckHeightSubvoxels,
                 marginQ + rootQ + std::int64_t{2} * recipe.roughnessSubvoxels,
                 "to keep the deepest root clear of the bottom");
  requireAtLeast("top", recipe.topSubvoxels,
                 recipe.bottomSubvoxels + recipe.deckHeightSubvoxels + marginQ +
                     player.capsuleHeightQ + player.supportDepthQ,
                 "to leave headroom over the highest island");
}

void checkIslandLayout(const FloatingIslandManifestV1& manifest, const JsonValue& document) {
  const FloatingIslandRecipeV1& recipe = manifest.recipe;
  checkIslandRecipe(recipe, document);
  requireUniqueIds(manifest.islands, pathOf(document, "islands"));
  for (std::size_t index = 0; index < manifest.islands.size(); ++index) {
    const FloatingIslandV1& island = manifest.islands[index];
    const std::string path = indexed(pathOf(document, "islands"), index);
    require(
        island.radius >= recipe.minRadiusSubvoxels && island.radius <= recipe.maxRadiusSubvoxels,
        path + ".radius", "must lie from the recipe's min_radius to its max_radius");
    const std::int32_t depthQ = island.topZ - island.bottomZ;
    require(depthQ >= 2 * kVoxelQ && depthQ <= 4 * island.radius, path + ".bottom_z",
            "must be from two voxels to two diameters below top_z");
    require(island.bottomZ >= recipe.bottomSubvoxels + recipe.boundarySealSubvoxels &&
                island.topZ <= recipe.topSubvoxels - recipe.boundarySealSubvoxels,
            path, "reaches into a boundary seal");
  }
  checkConnectors(manifest, pathOf(document, "connectors"));
}

FloatingIslandManifestV1 readIslands(const JsonValue& document) {
  FloatingIslandManifestV1 manifest;
  readManifest(
      document, [&](Fields& fields) { describeIslands(fields, manifest); },
      [&] {
        checkIslandLayout(manifest, document);
        checkBoundsAndRoute(manifest, document);
      });
  return manifest;
}

ConnectorShape shapeOf(const FloatingIslandConnectorV1& connector,
                       const FloatingIslandManifestV1& manifest) {
  return {manifest.recipe, *findIsland(manifest, connector.from),
          *findIsland(manifest, connector.to)};
}

Route routeOf(const FloatingIslandManifestV1& manifest) {
  return toRoute("island chain", manifest.route, manifest.recipe.corridorRadiusSubvoxels,
                 manifest.recipe.routeConstraints);
}

}  // namespace detail

using namespace detail;

std::optional<FloatingIslandManifestV1> FloatingIslandManifestV1::FromJson(std::string_view json,
                                                                           std::string& error) {
  return reportErrors(error,
                      [&] { return readIslands(JsonValue::parse(json, kMaxManifestBytes)); });
}

bool FloatingIslandManifestV1::validate(std::string& error) const {
  return FromJson(toJson(), error).has_value();
}

void FloatingIslandManifestV1::rehash() {
  hashDocument([this](Fields& fields) { describeIslands(fields, *this); });
}

std::string FloatingIslandManifestV1::toJson() const {
  FloatingIslandManifestV1 visited = *this;
  return writeDocument([&](Fields& fields) { describeIslands(fields, visited); });
}

}  // namespace VoxelForgeCore
