// The fields of an assembly manifest, in the order of its hashes, and what makes one valid.
#include "plan/assembly_manifest.h"

#include "route/route_rules.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

using namespace rule;
using Type = AssemblyFeature::Type;

constexpr std::size_t kMaxAssemblyStrata = 8;
constexpr std::size_t kMaxFeatures = 64;
constexpr int kMaxStratumHeightVoxels = 4096;
constexpr int kMaxFeatureExtentVoxels = 4096;

void describeCap(Fields& fields, std::optional<CapProfile>& optionalCap) {
  if (CapProfile* cap = fields.optional("cap", optionalCap)) {
    fields.object("cap", [&](Fields& inner) {
      inner.integer(fine("depth", 0, kMaxStratumHeightVoxels), cap->depthQ);
      inner.integer(fine("roughness", 0, 256), cap->roughnessQ);
      inner.integer(fine("wavelength", 16, 16384), cap->wavelengthQ);
    });
  }
}

void describeBiome(Fields& fields, BiomeProfile& biome) {
  fields.integer(whole("material", 0, 255), biome.material);
  fields.integer(fine("base_height", 0, kMaxStratumHeightVoxels), biome.baseHeightQ);
  fields.integer(fine("amplitude", 0, 1024), biome.amplitudeQ);
  fields.integer(fine("wavelength", 32, 16384), biome.wavelengthQ);
  fields.since(kLandscapeEvaluator, [&](Fields& later) {
    later.integer(share("temperature"), biome.temperatureQ16);
    later.integer(share("moisture"), biome.moistureQ16);
    later.integer(fine("relief", 0, 1024), biome.reliefQ);
    later.integer(fine("height_warp", 0, 256), biome.heightWarpQ);
    later.integer(fine("beach_width", 0, 64), biome.beachWidthQ);
    later.integer(fine("cliff_limit", 0, 1024), biome.cliffLimitQ);
    describeCap(later, biome.cap);
  });
}

void describeRecipe(Fields& fields, AssemblyRecipe& recipe) {
  fields.seed(recipe.seed);
  fields.object("biome_map", [&map = recipe.biomeMap](Fields& inner) {
    inner.integer(fine("cell_size", 64, 16384), map.cellSizeQ);
    inner.integer(fine("blend_width", 1, 4096), map.blendWidthQ);
    inner.integer(fine("warp", 0, 4096), map.warpQ);
    inner.integer(fine("warp_wavelength", 32, 16384), map.warpWavelengthQ);
    inner.since(kLandscapeEvaluator, [&](Fields& later) {
      later.integer(fine("climate_wavelength", 64, 65536), map.climateWavelengthQ);
    });
  });
  fields.items("biomes", recipe.biomes, 1, kMaxAssemblyBiomes, describeBiome);
}

void describeFeature(Fields& fields, AssemblyFeature& feature) {
  auto type = static_cast<std::int32_t>(feature.type);
  fields.choice("type", {"cliff", "overhang", "cap"}, type);
  feature.type = static_cast<Type>(type);
  describeBox(fields, feature.box);
  fields.integer(fine("feather", 1, 1024), feature.featherQ);
  fields.integer(fine("heading", -360, 360), feature.headingQ);
}

void describeRoute(Fields& fields, AssemblyRoute& route) {
  fields.integer(fine("corridor_radius", 0, kMaxCorridorRadiusVoxels), route.corridorRadiusQ);
  fields.since(kSupportEvaluator, [&](Fields& later) {
    later.object("constraints",
                 [&](Fields& inner) { describeConstraints(inner, route.constraints); });
  });
  fields.items("points", route.points, 0, kMaxRouteWaypoints, describeRoutePoint);
  fields.recipeKey("stops");
}

void describeStratum(Fields& fields, AssemblyStratum& stratum) {
  const auto height = [](std::string_view name) {
    return fine(name, -kPlanHeightLimitVoxels, kPlanHeightLimitVoxels);
  };
  fields.hashed(stratum.hash, [&](Fields& own) {
    own.integer(height("bottom"), stratum.bottomQ);
    own.integer(height("top"), stratum.topQ);
    describeCap(own, stratum.cap);
    own.since(kLandscapeEvaluator, [&](Fields& later) {
      if (std::int32_t* waterQ = later.optional("water", stratum.waterQ)) {
        later.integer(height("water"), *waterQ);
      }
      later.items("features", stratum.features, 0, kMaxFeatures, describeFeature);
    });
    own.object("route", [&](Fields& inner) { describeRoute(inner, stratum.route); });
  });
}

void checkFeature(const AssemblyFeature& feature, const AssemblyStratum& stratum,
                  std::int32_t evaluator, const std::string& path) {
  const Vec3i size = toBoxQ(feature.box).size();
  require(lesser(size.x, lesser(size.y, size.z)) > 0, path + ".max",
          "must be above min on every axis");
  require(greater(size.x, size.y) <= kMaxFeatureExtentVoxels * kVoxelQ, path + ".max",
          "a feature spans at most " + std::to_string(kMaxFeatureExtentVoxels) + " voxels");
  require(2 * feature.featherQ <= lesser(size.x, size.y), path + ".feather",
          "is more than half the box's width");
  const std::int32_t heightQ = clippedBox(feature, stratum).size().z;
  require(heightQ > 0, path, "its box lies outside the stratum's heights");
  require(feature.type != Type::overhang || evaluator < kSupportEvaluator ||
              heightQ >= kMinShelfThicknessVoxels * kVoxelQ,
          path + ".max", "an overhang must be at least two voxels thick inside its stratum");
  require(feature.type != Type::cap || stratum.cap, path + ".type",
          "a cap feature needs a stratum with a cap");
}

void checkStratum(const AssemblyStratum& stratum, std::int32_t evaluator, const std::string& path) {
  const std::int32_t heightQ = stratum.topQ - stratum.bottomQ;
  require(heightQ >= kTileCells * kVoxelQ && heightQ <= kMaxStratumHeightVoxels * kVoxelQ,
          path + ".top",
          "must be 32 to " + std::to_string(kMaxStratumHeightVoxels) + " voxels above bottom");
  require(
      !stratum.waterQ || (*stratum.waterQ >= stratum.bottomQ && *stratum.waterQ <= stratum.topQ),
      path + ".water", "must lie from bottom to top");
  requireUniqueIds(stratum.features, path + ".features");
  for (std::size_t index = 0; index < stratum.features.size(); ++index) {
    checkFeature(stratum.features[index], stratum, evaluator, indexed(path + ".features", index));
  }
}

void checkRoutes(const WorldAssemblyManifest& manifest, const JsonValue& document) {
  for (std::size_t index = 0; index < manifest.plan.strata.size(); ++index) {
    const AssemblyStratum& stratum = manifest.plan.strata[index];
    const std::string path = indexed(pathOf(document, "plan.strata"), index) + ".route.";
    if (stratum.route.points.empty()) {
      require(manifest.evaluatorVersion < kSupportEvaluator, path + "points",
              "evaluator 4 needs at least two; a recipe may give \"stops\" to plan them through");
      continue;
    }
    checkRoute(routeOf(manifest, stratum),
               {path + "points", path + "corridor_radius", path + "constraints"});
    checkRoutePoints(stratum.route.points, stratum.route.constraints, stratum.bottomQ, stratum.topQ,
                     path + "points");
  }
}

}  // namespace

void describeAssembly(Fields& fields, WorldAssemblyManifest& manifest) {
  fields.hashed(manifest.hash, [&](Fields& root) {
    root.header(PlanFamily::worldAssembly);
    root.version(whole("evaluator_version", 1, kSupportEvaluator), manifest.evaluatorVersion,
                 false);
    root.object("recipe", [&recipe = manifest.recipe](Fields& inner) {
      inner.hashed(recipe.hash, [&](Fields& own) { describeRecipe(own, recipe); });
    });
    root.object("plan", [&plan = manifest.plan](Fields& inner) {
      inner.hashed(plan.hash, [&](Fields& own) {
        own.items("strata", plan.strata, 1, kMaxAssemblyStrata, describeStratum);
      });
    });
  });
}

void checkAssemblyTerrain(const WorldAssemblyManifest& manifest, const JsonValue& document) {
  const BiomeMapSettings& map = manifest.recipe.biomeMap;
  for (const auto& [name, valueQ] :
       {std::pair("blend_width", map.blendWidthQ), {"warp", map.warpQ}}) {
    require(4 * valueQ <= map.cellSizeQ, pathOf(document, "recipe.biome_map.") + name,
            "is more than a quarter of cell_size");
  }
  requireUniqueIds(manifest.recipe.biomes, pathOf(document, "recipe.biomes"));
  const std::vector<AssemblyStratum>& strata = manifest.plan.strata;
  requireUniqueIds(strata, pathOf(document, "plan.strata"));
  for (std::size_t index = 0; index < strata.size(); ++index) {
    const std::string path = indexed(pathOf(document, "plan.strata"), index);
    checkStratum(strata[index], manifest.evaluatorVersion, path);
    require(index == 0 || strata[index].topQ <= strata[index - 1].bottomQ, path + ".top",
            "is above the bottom of the stratum before it");
  }
}

WorldAssemblyManifest readAssembly(const JsonValue& document) {
  WorldAssemblyManifest manifest;
  readManifest(
      document, [&](Fields& fields) { describeAssembly(fields, manifest); },
      [&] {
        checkAssemblyTerrain(manifest, document);
        checkRoutes(manifest, document);
      });
  return manifest;
}

BoxQ clippedBox(const AssemblyFeature& feature, const AssemblyStratum& stratum) {
  BoxQ box = toBoxQ(feature.box);
  box.low.z = greater(box.low.z, stratum.bottomQ);
  box.high.z = lesser(box.high.z, stratum.topQ);
  return box;
}

Route routeOf(const WorldAssemblyManifest& manifest, const AssemblyStratum& stratum) {
  const AssemblyRoute& route = stratum.route;
  return toRoute(
      "stratum " + std::to_string(stratum.id), route.points, route.corridorRadiusQ,
      manifest.evaluatorVersion >= kSupportEvaluator ? route.constraints : RouteConstraints{});
}

}  // namespace detail

using namespace detail;

std::optional<WorldAssemblyManifest> WorldAssemblyManifest::FromJson(std::string_view json,
                                                                     std::string& error) {
  return reportErrors(error,
                      [&] { return readAssembly(JsonValue::parse(json, kMaxManifestBytes)); });
}

bool WorldAssemblyManifest::validate(std::string& error) const {
  return FromJson(toJson(), error).has_value();
}

void WorldAssemblyManifest::rehash() {
  hashDocument([this](Fields& fields) { describeAssembly(fields, *this); });
}

std::string WorldAssemblyManifest::toJson() const {
  WorldAssemblyManifest visited = *this;
  return writeDocument([&](Fields& fields) { describeAssembly(fields, visited); });
}

}  // namespace VoxelForgeCore
