#include "VoxelForgeCore/spawn.h"

#include <gmock/gmock.h>

#include "VoxelForgeCore/route.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using voxelforge::test::rounds;

std::vector<Spawn> spawnsOf(const WorldView& view, const SpawnQuery& query) {
  std::string error;
  return orThrow(findSpawns(view, query, error), error);
}

bool canStand(const WorldView& view, const Spawn& spawn) {
  return auditRoute({"still", {spawn.centre, spawn.centre}}, view).passed();
}

class ArchetypeSpawns : public ::testing::TestWithParam<std::string> {};

TEST_P(ArchetypeSpawns, FourAreFoundAgainAfterTheirFloorsAreDugOut) {
  for (int seed = 0; seed < rounds(20); ++seed) {
    SCOPED_TRACE(seed);
    World world = archetypeWorld(GetParam(), seed);
    for (int round = 0; round < 2; ++round) {
      const std::vector<Spawn> spawns = spawnsOf(world, {.stratum = 0, .count = 4});
      ASSERT_EQ(spawns.size(), 4U);
      for (std::size_t index = 0; index < spawns.size(); ++index) {
        EXPECT_TRUE(canStand(world, spawns[index]));
        for (std::size_t other = 0; other < index; ++other) {
          EXPECT_GE(detail::length(spawns[index].floor - spawns[other].floor), 8);
        }
      }
      for (const Spawn& spawn : spawns) {
        edit(world, {sphere(EditBrush::Operation::carve, spawn.floor, 5)});
        EXPECT_FALSE(canStand(world, spawn));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ArchetypeSpawns, ::testing::ValuesIn(archetypeNames()),
                         [](const auto& test) { return test.param; });

TEST(Spawns, AreNearestFirstAndWithinTheRadius) {
  const World world = airWorld();
  const Vec3d around{1000, -7, -240};
  const auto spawns = spawnsOf(world, {.around = around, .count = 200, .radiusVoxels = 30});
  ASSERT_GT(spawns.size(), 10U);
  EXPECT_LT(spawns.size(), 200U);
  EXPECT_LT(detail::length(spawns.front().floor - Vec3d{1000, -7, -252}), 0.1);
  EXPECT_LE(detail::length(spawns.back().floor - around), 30);
  EXPECT_TRUE(spawnsOf(world, {.around = around, .radiusVoxels = 10}).empty());
}

TEST(Spawns, SolidRockHasNone) { EXPECT_TRUE(spawnsOf(rockWorld(), {.stratum = 0}).empty()); }

TEST(Spawns, DryPlacesComeFirst) {
  World world(load(worldFile(R"({"water_level": 0.2, "ops": [{"op": "constant_void"}]})")));
  SpawnQuery query{.around = Vec3d{0, 0, -250}, .stratum = 0, .radiusVoxels = 100};
  EXPECT_TRUE(spawnsOf(world, query).at(0).underwater);
  query.dryOnly = true;
  EXPECT_TRUE(spawnsOf(world, query).empty());
  edit(world, {sphere(EditBrush::Operation::addRock, {40, 0, -210}, 20)});
  query.dryOnly = false;
  EXPECT_FALSE(spawnsOf(world, query).at(0).underwater);
}

TEST(Spawns, FloodedPlacesFollowTheDryOnesNearestFirst) {
  World world(load(worldFile(R"({"water_level": 0.2, "ops": [{"op": "constant_void"}]})")));
  edit(world, {sphere(EditBrush::Operation::addRock, {40, 0, -190}, 10)});
  const Vec3d around{0, 0, -250};
  SpawnQuery query{.around = around, .stratum = 0, .count = 30, .radiusVoxels = 100};
  const std::vector<Spawn> all = spawnsOf(world, query);
  query.dryOnly = true;
  const std::vector<Spawn> dry = spawnsOf(world, query);
  ASSERT_EQ(all.size(), 30U);
  ASSERT_FALSE(dry.empty());
  ASSERT_LT(dry.size(), 20U);
  EXPECT_TRUE(std::ranges::equal(dry, std::span(all).first(dry.size())));
  for (std::size_t index = 0; index < all.size(); ++index) {
    EXPECT_EQ(all[index].underwater, index >= dry.size());
    EXPECT_EQ(all[index].underwater, world.isUnderwaterAt(all[index].centre));
    if (index > dry.size()) {
      // Floors are ordered by their scanned sample, which is up to two voxels lower.
      EXPECT_GE(detail::length(all[index].floor - around) + 2,
                detail::length(all[index - 1].floor - around));
    }
  }
}

TEST(Spawns, RefusalsNameTheField) {
  const World world = airWorld();
  const std::vector<std::pair<SpawnQuery, std::string>> queries = {
      {{}, "a stratum"},
      {{.stratum = 1}, "stratum: "},
      {{.around = Vec3d{5e6, 0, 0}}, "around: "},
      {{.stratum = 0, .count = 0}, "count: "},
      {{.stratum = 0, .radiusVoxels = 1e9}, "radius: "}};
  for (const auto& [query, message] : queries) {
    std::string error;
    EXPECT_FALSE(findSpawns(world, query, error));
    EXPECT_THAT(error, ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
