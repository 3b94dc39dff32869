#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "VoxelForgeCore/heightfield.h"
#include "audit/bounds_check.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using detail::toQ;
using detail::toVoxels;
using nlohmann::json;
using ::testing::HasSubstr;
using voxelforge::test::rounds;

json recipeFor(int seed) {
  json recipe = json::parse(R"({"family": "world_assembly",
    "recipe": {"biome_map": {"cell_size": 128, "blend_width": 32, "warp": 16, "climate_wavelength": 128},
      "biomes": [{"moisture": 0.2, "amplitude": 6}, {"temperature": 0.2, "base_height": 60, "amplitude": 4},
                 {"moisture": 0.8, "relief": 8, "height_warp": 16, "cliff_limit": 20, "cap": {"depth": 50}}]},
    "plan": {"strata": [{"cap": {}, "water": -204, "route": {"stops": [[40, 0], [160, -30]]},
      "features": [{"type": "cliff", "min": [-200, 100, -190], "max": [0, 300, -150]},
                   {"type": "overhang", "min": [0, 0, -140], "max": [50, 60, -138]},
                   {"type": "cap", "min": [300, 0, -110], "max": [400, 100, 50]}]}]}})");
  recipe["recipe"]["seed"] = seed;
  return recipe;
}

WorldAssemblyManifest assembled(const json& recipe) {
  std::string error;
  return orThrow(PlanWorldAssembly(recipe.dump(), error), error);
}

const WorldAssemblyManifest& example() {
  static const WorldAssemblyManifest kManifest = assembled(recipeFor(1));
  return kManifest;
}

WorldAssemblyManifest exampleAt(int evaluator) {
  WorldAssemblyManifest manifest = example();
  manifest.evaluatorVersion = evaluator;
  manifest.rehash();
  return manifest;
}

HeightfieldSample sampleAt(const Heightfield2D& field, const Vec3d& at) {
  return field.point(toQ(at.x), toQ(at.y), toQ(at.z));
}

TEST(AssemblyManifest, KeyOrderAndWhiteSpaceLeaveItUnchanged) {
  const std::string sorted = json::parse(example().toJson()).dump(7);
  ASSERT_LT(sorted.find("\"plan\""), sorted.find("\"recipe\""));
  std::string error;
  EXPECT_EQ(WorldAssemblyManifest::FromJson(sorted, error), example()) << error;
  for (int evaluator = 1; evaluator <= 4; ++evaluator) {
    EXPECT_TRUE(exampleAt(evaluator).validate(error)) << error;
  }
}

TEST(AssemblyManifest, HashesAreFnv1aOverTheDocumentedWords) {
  const auto fnv = [](const std::vector<std::uint64_t>& words) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::uint64_t word : words) {
      for (int shift = 0; shift < 32; shift += 8) {
        hash = (hash ^ ((word >> shift) & 255)) * 0x100000001b3;
      }
    }
    return hash;
  };
  WorldAssemblyManifest manifest{1, {.seed = 7, .biomes = {{.id = 9}}}, {{{.id = 2}}}};
  manifest.rehash();
  const std::uint64_t recipe =
      fnv({7, 0, 98304, 24576, 16384, 98304, /*biomes*/ 1, 9, 3, 16384, 3072, 65536});
  const std::uint64_t stratum = fnv({0xffff0000, 0, /*cap*/ 0, /*route*/ 2048, 0});
  const std::uint64_t plan = fnv({1, 2, stratum, stratum >> 32});
  EXPECT_EQ(manifest.recipe.hash, recipe);
  EXPECT_EQ(manifest.plan.strata[0].hash, stratum);
  EXPECT_EQ(manifest.plan.hash, plan);
  EXPECT_EQ(manifest.hash, fnv({1, 256, 1, recipe, recipe >> 32, plan, plan >> 32}));
}

TEST(AssemblyManifest, NoNumberCanChangeUnnoticed) {
  const json manifest = json::parse(example().toJson());
  const json leaves = manifest.flatten();
  for (const auto& [pointer, value] : leaves.items()) {
    if (value.is_number()) {
      json changed = manifest;
      changed[json::json_pointer(pointer)] = value.get<int>() + 1;
      std::string error;
      EXPECT_FALSE(WorldAssemblyManifest::FromJson(changed.dump(), error)) << pointer;
    }
  }
}

TEST(AssemblyManifest, RefusalsGiveThePath) {
  const std::vector<std::tuple<std::string, json, std::string>> changes = {
      {"/recipe/seed", 2, "recipe.hash: the content gives"},
      {"/hash", "0000000000000000", "`voxelforge plan`"},
      {"/evaluator_version", 5, "evaluator_version: expected a whole number from 1 to 4"},
      {"/evaluator_version", 3, "route.constraints: needs evaluator_version 4"},
      {"/units_per_voxel", 100, "units_per_voxel: expected 256"},
      {"/recipe/biomes", json::array(), "recipe.biomes: expected a list of 1 to 8"},
      {"/recipe/biomes/1/id", 1, "recipe.biomes[1].id: is used twice"},
      {"/recipe/biome_map/blend_width", 9000, "blend_width: is more than a quarter"},
      {"/plan/strata/0/top", -65000, "plan.strata[0].top"},
      {"/plan/strata/0/features/1/max/2", -139 * 256, "features[1].max: an overhang must be"},
      {"/plan/strata/0/route/corridor_radius", 10, "route.corridor_radius"},
      {"/plan/strata/0/route/points", json::array(), "points: evaluator 4 needs at least two"},
      {"/plan/strata/0/route/points/1/id", 1, "points[1].id: is used twice"},
      {"/plan/strata/0/route/points/0/position/2", -256, "points[0].position: the capsule"}};
  for (const auto& [pointer, value, message] : changes) {
    json manifest = json::parse(example().toJson());
    manifest[json::json_pointer(pointer)] = value;
    std::string error;
    EXPECT_FALSE(WorldAssemblyManifest::FromJson(manifest.dump(), error));
    EXPECT_THAT(error, HasSubstr(message));
  }
}

TEST(AssemblyPlanner, RenewsStaleHashesAndRefusesAStopItCannotReach) {
  WorldAssemblyManifest changed = example();
  changed.recipe.biomes[0].material = 5;
  std::string error;
  EXPECT_FALSE(changed.validate(error));
  EXPECT_TRUE(assembled(json::parse(changed.toJson())).validate(error));

  json walledIn = recipeFor(1);
  walledIn["plan"]["strata"][0]["features"] = json::parse(R"([
      {"type": "overhang", "min": [-99, -99, -256], "max": [20, 99, 0]},
      {"type": "overhang", "min": [60, -99, -256], "max": [99, 99, 0]},
      {"type": "overhang", "min": [-99, 20, -256], "max": [99, 99, 0]},
      {"type": "overhang", "min": [-99, -99, -256], "max": [99, -20, 0]}])");
  EXPECT_FALSE(PlanWorldAssembly(walledIn.dump(), error));
  EXPECT_THAT(error, HasSubstr("route.stops[1]: found no dry, walkable way"));
}

TEST(AssemblyPlanner, BlamesTheStopsWhenOnePlaceIsNearThemAll) {
  json recipe = recipeFor(1);
  recipe["plan"]["strata"][0]["route"]["stops"] = json::parse("[[48, 32], [54, 32]]");
  std::string error;
  EXPECT_FALSE(PlanWorldAssembly(recipe.dump(), error));
  EXPECT_THAT(error, HasSubstr("route.stops: they are so close together"));
}

TEST(AssemblyPlanner, RoutesPassOnAHundredSeeds) {
  for (int seed = 0; seed < rounds(100); ++seed) {
    const RouteAudit audit = AuditHeightfieldRoute(Heightfield2D(assembled(recipeFor(seed))));
    ASSERT_TRUE(audit.passed()) << seed << ": " << describeAudit(audit);
  }
  WorldAssemblyManifest raised = example();
  raised.plan.strata[0].route.points[3].positionQ.z += 300;
  EXPECT_FALSE(AuditHeightfieldRoute(Heightfield2D(raised)).passed());
}

TEST(Heightfield, BiomesBlendWithoutSteps) {
  WorldAssemblyManifest manifest = example();
  manifest.plan.strata[0].features.clear();
  const Heightfield2D field(manifest);
  std::set<std::int32_t> biomes;
  HeightfieldSample before = sampleAt(field, {-2000, -900, -100});
  for (double x = -2000; x < 2000; x += 0.5) {
    const HeightfieldSample sample = sampleAt(field, {x, -900, -100});
    ASSERT_LT(std::abs(sample.groundQ - before.groundQ), 256) << x;
    ASSERT_LT(std::abs(sample.capQ - before.capQ), 768) << x;
    ASSERT_LE(sample.blendQ16, 32768);
    ASSERT_TRUE(sample.blendQ16 == 0 || sample.biomeId != sample.neighborBiomeId);
    biomes.insert(sample.biomeId);
    before = sample;
  }
  EXPECT_EQ(biomes.size(), 3U);
}

TEST(Heightfield, FeaturesAndWaterArriveWithEvaluatorTwo) {
  WorldAssemblyManifest bare = example();
  bare.plan.strata[0].features.clear();
  bare.plan.strata[0].waterQ = toQ(-150);
  const Heightfield2D flooded(bare);
  const Heightfield2D field(exampleAt(2));
  const auto riseAt = [&](const Vec3d& at) {
    return toVoxels(sampleAt(field, at).groundQ - sampleAt(flooded, at).groundQ);
  };
  EXPECT_GE(riseAt({-40, 200, 0}), 19.9);
  EXPECT_EQ(riseAt({-160, 200, 0}), 0);
  EXPECT_EQ(sampleAt(field, {350, 50, -100}).capQ, toQ(-110));
  EXPECT_LT(sampleAt(field, {25, 30, -139}).densityQ, 0);
  EXPECT_EQ(sampleAt(flooded, {0, 0, -160}).waterFillQ, toQ(10));
  EXPECT_EQ(sampleAt(flooded, {0, 0, -250}).waterFillQ, 0);
  EXPECT_EQ(sampleAt(field, {0, 0, -257}).densityQ, kHeightfieldDensityLimitQ);
  EXPECT_FALSE(field.interval(0, 0, toQ(-150), 9, 9, toQ(-140)).known);
  EXPECT_EQ(field.contract().maxDisplacementQ, toQ(20));

  const HeightfieldSample first = sampleAt(Heightfield2D(exampleAt(1)), {25, 30, -139});
  EXPECT_GT(first.densityQ, 0);
  EXPECT_EQ(first.waterSurfaceQ, std::nullopt);
}

TEST(HeightfieldAudits, BoundsHoldAndTheFalseRangeIsCaught) {
  for (int evaluator = 1; evaluator <= 4; ++evaluator) {
    const BoundsAudit audit =
        AuditHeightfieldBounds(Heightfield2D(exampleAt(evaluator)), evaluator);
    EXPECT_EQ(audit.escapeQ, std::nullopt);
    EXPECT_TRUE(audit.controlRejected);
    EXPECT_GT(audit.boxes, 500U);
  }
  const auto tooTight = [](const detail::BoxQ&) { return DensityInterval{true, 0, 9}; };
  Random random(1);
  const BoundsAudit wrong =
      detail::checkBounds({{{0, 0, 0}, {10, 0, 0}}},
                          {[](const Vec3i& at) { return at.x; }, tooTight, tooTight}, random);
  EXPECT_EQ(wrong.escapeQ, (Vec3i{10, 0, 0}));
  EXPECT_FALSE(wrong.passed());
}

TEST(HeightfieldAudits, ShelvesKeepTwoVoxelsOnlyWithoutTheTaper) {
  const ThicknessAudit even = AuditHeightfieldShelfThickness(Heightfield2D(example()));
  EXPECT_TRUE(even.passed());
  EXPECT_TRUE(even.controlRejected);
  EXPECT_EQ(even.features.at(0).thickness, 2);
  const ThicknessAudit tapered = AuditHeightfieldShelfThickness(Heightfield2D(exampleAt(3)));
  EXPECT_FALSE(tapered.passed());
  EXPECT_LT(tapered.features.at(0).thickness, 1);
}

std::string worldWith(const WorldAssemblyManifest& manifest, const std::string& members = "") {
  return worldFile("{" + members + R"("ops": [{"op": "world_assembly"}]})", 1,
                   R"("world_assembly": )" + manifest.toJson() + ", ");
}

TEST(AssemblyOp, ServesTheManifestsFieldRouteAndWater) {
  const ResolvedWorldSnapshot snapshot = load(load(worldWith(example())).toJson());
  ASSERT_EQ(*snapshot.worldAssembly(), example());
  EXPECT_EQ(airWorld().snapshot().worldAssembly(), nullptr);
  EXPECT_EQ(snapshot.configuration().strata[0].waterZ, -204);
  EXPECT_NE(snapshot.fingerprint(), load(worldWith(exampleAt(3))).fingerprint());

  World world(snapshot);
  const Heightfield2D field(example());
  Random random(3);
  for (int round = 0; round < 500; ++round) {
    const Vec3d at = randomNear(random, {160, 100, -128}, 110);
    ASSERT_EQ(world.isSolidAt(at), sampleAt(field, at).densityQ < 0) << describe(at);
  }
  const Route& route = snapshot.routes().at(0);
  EXPECT_EQ(route.id, "0/world_assembly");
  EXPECT_TRUE(AuditHeightfieldRoute(field, world).passed());
  edit(world, {sphere(EditBrush::Operation::addRock, route.waypoints.at(5), 2)});
  EXPECT_FALSE(AuditHeightfieldRoute(field, world).passed());
}

TEST(AssemblyOp, NeedsAManifestThatFitsItsStratum) {
  EXPECT_THAT(refusalOf(worldFile(R"({"ops": [{"op": "world_assembly"}]})")),
              HasSubstr("at the top of the world file"));
  EXPECT_THAT(refusalOf(worldWith(example(), R"("height_chunks": 6, )")), HasSubstr("-192 to 0"));
  WorldAssemblyManifest stale = example();
  ++stale.plan.strata[0].cap->depthQ;
  EXPECT_THAT(refusalOf(worldWith(stale)), HasSubstr("world_assembly.plan.strata[0].hash"));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
