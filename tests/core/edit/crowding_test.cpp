// What makes many edits cheap changes no bit: each test compares with a reference run.
#include <gtest/gtest.h>

#include <set>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

/// Caves whose walls have veins that cannot be dug.
World guardedWorld() {
  return World(load(
      worldFile(stratumOf("maze", R"("ops": [{"op": "material_vein", "material": "bedrock"}], )"),
                3, R"("materials": [{"id": 1, "diggable": false}], )")));
}

EditBrush anyBrush(Random& random, const Vec3d& place, double spread) {
  EditBrush brush = randomBrush(random, randomNear(random, place, spread), 5);
  brush.material = static_cast<std::uint8_t>(random.below(12));
  brush.version = brush.material < 4 ? 1 : kBrushVersion;  // Only the first may place bedrock.
  brush.operation = random.below(6) == 0 ? Operation::paint : brush.operation;
  std::string error;
  return orThrow(quantizeBrushes({&brush, 1}, error), error).front();
}

/// Gives the hash.
std::uint64_t expectReference(const WorldView& view, const TileKey& key) {
  const TileSurface surface = surfaceOf(view, key);
  const TileSurface reference = surfaceOf(view, key, {.reference = true});
  EXPECT_TRUE(surface.hash == reference.hash && surface.solidRows == reference.solidRows &&
              surface.crossings == reference.crossings)
      << describe(key) << " at " << view.sequence();
  return surface.hash;
}

TEST(ManyBrushes, GiveTheReferenceTileAtEveryLevel) {
  for (const bool isGuarded : {false, true}) {
    World world = isGuarded ? guardedWorld() : archetypeWorld("surface_world");
    const Vec3d place = world.snapshot().configuration().strata[0].landmark;
    Random random(5);
    for (int count = 0; count < 300; ++count) {
      edit(world, {anyBrush(random, place, 30)});
    }
    for (int lod = 0; lod <= 3; ++lod) {
      const TileKey key = tileAt(place, lod);
      EXPECT_NE(expectReference(world, key), surfaceOf(world.at(0), key).hash);
    }
  }
}

TEST(ManyBrushes, GiveABatchOfPointsWhatEachGetsAlone) {
  World world = guardedWorld();
  const Vec3d place = world.snapshot().configuration().strata[0].landmark;
  Random random(6);
  std::vector<Vec3d> points;
  for (int count = 0; count < 700; ++count) {
    edit(world, {anyBrush(random, place, 30)});
    points.push_back(randomNear(random, place, 30));
  }
  for (const std::size_t count : {5, 17, 700}) {
    const std::vector<float> densities = world.densitiesAt(std::span(points).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_EQ(densities[i], world.densityAt(points[i])) << i << " of " << count;
    }
  }
}

/// Each read remeshes from the surface that the last one left.
TEST(CoarseRemesh, EqualsTheReferenceAfterEditsRollbacksPredictionsAndReadsOfThePast) {
  World world = guardedWorld();
  std::set<std::uint64_t> hashes;
  Random random(7);
  for (const int lod : {1, 2}) {
    const TileKey key = tileAt({10, 10, -100}, lod);
    // Around a corner of the tile, so that some brushes only graze it.
    const Vec3d corner = detail::convert<double>(tileOrigin(key));
    for (int round = 0; round < 24; ++round) {
      const Vec3d place = corner + Vec3d{1, 1, 1} * (round % 2 == 0 ? 2 : 16);
      edit(world, {anyBrush(random, place, 8), anyBrush(random, place, 8)});
      const std::uint64_t earlier = 1 + random.below(static_cast<int>(world.sequence()));
      const EditBrush predicted = anyBrush(random, place, 8);
      if (std::string error; round % 3 == 0) {
        ASSERT_TRUE(world.applyRollback(world.sequence() + 1, {{earlier, earlier}}, error));
      }
      const WorldView views[] = {world, world.at(earlier), world.withBrushes({&predicted, 1})};
      hashes.insert(expectReference(views[random.below(3)], key));
    }
  }
  EXPECT_GT(hashes.size(), 24U);
}

TEST(CoarseRemesh, FollowsATileFromEmptyToDugAndBack) {
  World world = rockWorld();
  const TileKey key = tileAt({32, 32, -96}, 1);
  edit(world, {sphere(Operation::carve, {33, 33, -95}, 0.5)});
  EXPECT_EQ(expectReference(world, key), 0U);
  edit(world, {sphere(Operation::carve, {32, 32, -96}, 3)});
  EXPECT_NE(expectReference(world, key), 0U);
  edit(world, {sphere(Operation::addRock, {32, 32, -96}, 6)});
  EXPECT_EQ(expectReference(world, key), 0U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
