// Recipes and manifests of both families. The planners renew stale hashes, so a changed manifest
// gets past them to its field.
#include "VoxelForgeCore/floating_islands.h"
#include "VoxelForgeCore/heightfield.h"
#include "tests/core/support/worlds.h"
#include "tests/fuzz/target.h"
#include "tests/support/temp_dir.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

/// Samples small boxes around a place, and holds each sample against its box's interval.
template <typename Field, typename Density>
void checkIntervals(const Field& field, const Vec3i& placeQ, std::int32_t limitQ,
                    Density densityQ) {
  Random random(field.manifest().hash);
  for (int box = 0; box < 4; ++box) {
    const Vec3i low = toQ(randomNear(random, toVoxels(placeQ), 40));
    const Vec3i high = low + toQ(randomNear(random, {4, 4, 4}, 4));
    const DensityInterval range = field.interval(low.x, low.y, low.z, high.x, high.y, high.z);
    for (const Vec3i& corner : {low, high, Vec3i{low.x, high.y, low.z}}) {
      const std::int32_t sample = densityQ(corner);
      require(std::abs(sample) <= limitQ, "density saturates");
      require(!range.known || (range.lowQ <= sample && sample <= range.highQ),
              "a sample lies in its box's interval");
    }
  }
}

void checkField(const WorldAssemblyManifest& manifest) {
  const Heightfield2D field(manifest, manifest.hash % manifest.plan.strata.size());
  const auto densityQ = [&](const Vec3i& at) { return field.point(at.x, at.y, at.z).densityQ; };
  checkIntervals(field, {0, 0, field.point(0, 0, 0).groundQ}, kHeightfieldDensityLimitQ, densityQ);
  for (const AssemblyFeature& feature : field.stratum().features) {
    checkIntervals(field, feature.box.low, kHeightfieldDensityLimitQ, densityQ);
  }
}

void checkField(const FloatingIslandManifestV1& manifest) {
  const FloatingIslandFieldV1 field(manifest);
  for (const FloatingIslandV1& island : manifest.islands) {
    checkIntervals(field, {island.bounds.low.x, island.y, island.topZ},
                   kIslandDensityLimitSubvoxels,
                   [&](const Vec3i& at) { return field.densitySubvoxels(at.x, at.y, at.z); });
  }
}

template <typename Manifest>
bool checkFamily(std::string_view json,
                 std::optional<Manifest> (*plan)(std::string_view, std::string&)) {
  std::string error;
  const auto read = explained(Manifest::FromJson(json, error), error);
  const auto planned = explained(plan(json, error), error);
  require(!read || planned, "the planner takes a valid manifest");
  for (const auto& manifest : {read, planned}) {
    if (manifest) {
      require(manifest->validate(error), "what is read or planned is valid");
      require(Manifest::FromJson(manifest->toJson(), error) == manifest, "a manifest reads back");
      checkField(*manifest);
    }
  }
  return planned.has_value();
}

bool checkManifest(std::string_view json) {
  std::string error;
  const auto family = explained(readPlanFamily(json, error), error);
  const bool isAssembly = checkFamily(json, PlanWorldAssembly);
  const bool isCluster = checkFamily<FloatingIslandManifestV1>(json, PlanFloatingIslandCluster);
  require(!isAssembly || family == PlanFamily::worldAssembly, "an assembly names its family");
  require(!isCluster || family == PlanFamily::floatingIslands, "a cluster names its family");
  return isAssembly || isCluster;
}

std::vector<std::string> manifestSeeds() {
  std::vector<std::string> recipes;
  for (const std::string version : {"1", "2", "3"}) {
    recipes.push_back(R"({"family": "floating_islands", "recipe": {"seed": 5, "island_count": 3,
        "island_density": 1, "geometry_version": )" +
                      version + "}}");
    recipes.push_back(R"({"family": "world_assembly", "evaluator_version": )" + version + R"(,
        "recipe": {"seed": 1, "biomes": [{"amplitude": 2}, {"amplitude": 3}]},
        "plan": {"strata": [{"cap": {}, "route": {"stops": [[0, 0], [24, 4]]}}]}})");
  }
  std::vector<std::string> documents = recipes;
  for (const std::string& recipe : recipes) {
    std::string error;
    documents.push_back(readPlanFamily(recipe, error) == PlanFamily::worldAssembly
                            ? orThrow(PlanWorldAssembly(recipe, error), error).toJson()
                            : orThrow(PlanFloatingIslandCluster(recipe, error), error).toJson());
  }
  documents.push_back(voxelforge::test::readFile("worlds/recipes/assembly.json"));
  documents.push_back(
      load(voxelforge::test::readFile("worlds/assembly.json")).worldAssembly()->toJson());
  return documents;
}

}  // namespace

FuzzTarget manifestTarget() { return {"manifest", checkManifest, manifestSeeds, true}; }

}  // namespace VoxelForgeCore::testing
