#include <gtest/gtest.h>

#include <cmath>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

TEST(Queries, ABatchEqualsItsPointsInAnyOrder) {
  World world(load(worldFile(stratumOf("flat_plain") + "," + stratumOf("maze"))));
  Random random(1);
  std::vector<Vec3d> positions;
  for (int i = 0; i < 3000; ++i) {
    positions.push_back(randomNear(random, {0, 0, -250}, i < 2500 ? 30 : 400));
    if (i % 200 == 0) {
      edit(world, {randomBrush(random, positions.back(), 8)});
    }
  }
  const std::vector<float> densities = world.densitiesAt(positions);
  for (std::size_t i = positions.size(); i-- > 0;) {
    ASSERT_EQ(world.densityAt(positions[i]), densities.at(i));
  }
  EXPECT_TRUE(world.densitiesAt({}).empty());
}

TEST(Queries, PositionsOutsideTheWorldMoveToItsEdge) {
  const World world = archetypeWorld("flat_plain");
  EXPECT_EQ(world.densityAt({1e300, -INFINITY, -190}), world.densityAt({4e6, -4e6, -190}));
  EXPECT_EQ(world.densityAt({NAN, 50, -190}), world.densityAt({0, 50, -190}));
  for (const auto& [step, cells] : {std::pair{0, 1}, {1, -1}, {INT32_MAX, INT32_MAX}}) {
    EXPECT_EQ(world.classifyBox({0, 0, 99}, step, cells), BoxClassification::mixed);
  }
  EXPECT_EQ(world.classifyBox({-4'000'000, -4'000'000, 99}, 100'000, 39),
            BoxClassification::allAir);
  std::string error;
  for (const TileKey& key : {TileKey{{}, -1}, TileKey{{}, 9}, TileKey{{INT32_MAX, 0, 0}, 0}}) {
    EXPECT_FALSE(world.generateTile(key, {}, error)) << describe(key);
  }
}

TEST(Queries, ASegmentIncludesItsEndsAndKeepsToItsSpacing) {
  World world = airWorld();
  edit(world, {sphere(Operation::addRock, {100, 0, -100}, 0.3)});
  EXPECT_TRUE(world.isSolidAlongSegment({0, 0, -100}, {100, 0, -100}, 1e9));
  EXPECT_TRUE(world.isSolidAlongSegment({100, 0, -100}, {0, 0, -100}, 1e9));
  EXPECT_TRUE(world.isSolidAlongSegment({100, 0, -100}, {100, 0, -100}, 0));
  EXPECT_TRUE(world.isSolidAlongSegment({0.37, 0, -100}, {301, 0, -100}, 0.55));
  EXPECT_FALSE(world.isSolidAlongSegment({0, 0, -100}, {301, 0, -100}, 7));
}

TEST(Queries, ASegmentAcrossTheWorldFindsTheFirstPebble) {
  World world = airWorld();
  // Only the first version of brushes can be so small.
  edit(world,
       {{.operation = Operation::addRock, .a = {3e6, 0, 500}, .radius = 0.05, .version = 1},
        {.operation = Operation::addRock, .a = {1e6, 0, 500}, .radius = 0.05, .version = 1}});
  for (const double spacing : {0.0, double{NAN}, 0.04}) {
    EXPECT_NEAR(world.firstSolidAlongSegment({-4e6, 0, 500}, {4e6, 0, 500}, spacing).value().x, 1e6,
                0.05);
  }
  EXPECT_NEAR(world.firstSolidAlongSegment({4e6, 0, 500}, {-4e6, 0, 500}, 0).value().x, 3e6, 0.05);
  EXPECT_FALSE(world.firstSolidAlongSegment({-4e6, 1, 500}, {4e6, 1, 500}, 0));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
