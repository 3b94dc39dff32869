// What brushes do to the field and to tiles.
#include <gtest/gtest.h>

#include <map>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using BrushShape = EditBrush::Shape;
using Operation = EditBrush::Operation;

double distanceTo(const EditBrush& brush, const Vec3d& position) {
  if (brush.shape != BrushShape::roundedBox) {
    const Vec3d end = brush.shape == BrushShape::capsule ? brush.b : brush.a;
    return distanceToSegment(position, brush.a, end) - brush.radius;
  }
  Vec3d outside;
  double nearestFace = -1e9;
  for (int axis = 0; axis < 3; ++axis) {
    const double past = std::abs(position[axis] - brush.a[axis]) - brush.b[axis] + brush.radius;
    outside[axis] = std::max(past, 0.0);
    nearestFace = std::max(nearestFace, past);
  }
  return length(outside) + std::min(nearestFace, 0.0) - brush.radius;
}

/// The documented formulas, in doubles.
double densityAfter(const EditBrush& brush, const Vec3d& position, double density) {
  const double distance = distanceTo(brush, position);
  const double fadedAt = brush.shape == BrushShape::sphere ? 0 : brush.falloff;
  const double weight = smoothStep((fadedAt - distance) / brush.falloff);
  return std::clamp(brush.operation == Operation::carve     ? std::max(density, -4 * distance)
                    : brush.operation == Operation::addRock ? std::min(density, 4 * distance)
                                                            : density - brush.strength * weight,
                    -8.0, 8.0);
}

TEST(Brushes, FollowTheirFormulasAndChangeNothingOutsideTheirReach) {
  Random random(1);
  World world = archetypeWorld("flat_plain");
  std::map<std::pair<BrushShape, Operation>, int> changes;
  for (int round = 0; round < 120; ++round) {
    std::string error;
    EditBrush brush = randomBrush(random, randomNear(random, {0, 0, -190}, 24), 7);
    brush.falloff += 0.5f;
    brush = quantizeBrushes({&brush, 1}, error).value().front();
    const WorldView before = world.view();
    edit(world, {brush});
    const VoxelBox reach = brushReach(brush);
    for (int probe = 0; probe < 60; ++probe) {
      const Vec3d position = toVoxels(toQ(randomNear(random, brush.a, probe % 2 == 0 ? 6 : 14)));
      const float old = before.densityAt(position);
      const float now = world.densityAt(position);
      ASSERT_NEAR(now, densityAfter(brush, position, old), 1e-3);
      ASSERT_TRUE(now == old ||
                  BoxQ(toQ(reach.low), toQ(reach.high)).meets(BoxQ::at(toQ(position))));
      changes[{brush.shape, brush.operation}] += now != old ? 1 : 0;
    }
  }
  EXPECT_EQ(std::ranges::count_if(changes, [](const auto& kind) { return kind.second > 10; }), 9);
}

TEST(Brushes, EveryTileThatChangesIsAffected) {
  Random random(2);
  World world = archetypeWorld("flat_plain");
  std::vector<TileKey> desired;
  for (const int lod : {0, 1, 3}) {
    std::ranges::copy(tilesIn({{63, 63, -193}, {65, 65, -191}}, lod), std::back_inserter(desired));
  }
  std::map<TileKey, std::uint64_t> hashes;
  int changed = 0;
  int spared = 0;
  for (int round = 0; round <= 40; ++round) {
    const EditResult result =
        edit(world, {randomBrush(random, randomNear(random, {64, 64, -192}, 7), 2.5)}, desired);
    for (const TileKey& key : desired) {
      const std::uint64_t hash = surfaceOf(world, key).hash;
      const bool differs = std::exchange(hashes[key], hash) != hash && round > 0;
      const bool affected = std::ranges::binary_search(result.affectedByLod.at(key.lod), key);
      ASSERT_TRUE(affected || !differs) << describe(key) << " in round " << round;
      changed += differs ? 1 : 0;
      spared += affected ? 0 : 1;
    }
  }
  EXPECT_GT(changed, 40);
  EXPECT_GT(spared, 100);
}

TEST(Brushes, OneThatTouchesOnlyTheApronAffectsTheTile) {
  World world = rockWorld();
  edit(world, {sphere(Operation::carve, {0, 16, -112}, 5.5)});
  const TileKey key{{0, 0, -4}, 0};
  const std::uint64_t before = surfaceOf(world, key).hash;
  const EditBrush dab{
      .operation = Operation::densityOffset, .a{-1, 21, -112}, .radius = 0.5, .strength = 6};
  ASSERT_LT(brushReach(dab).high.x, 0);
  EXPECT_EQ(edit(world, {dab}, {key}).affectedByLod[0], std::vector{key});
  EXPECT_NE(surfaceOf(world, key).hash, before);
}

TEST(Brushes, BuildIntoATileThatWasProvedEmpty) {
  World world = airWorld();
  for (const int lod : {0, 2}) {
    const TileKey key{{3, 3, 2}, lod};
    ASSERT_TRUE(surfaceOf(world, key).skipped);
    const Vec3d inside = convert<double>(tileOrigin(key)) + Vec3d{12, 12, 12};
    EXPECT_EQ(
        edit(world, {sphere(Operation::addRock, inside, 0.6)}, {key}).affectedByLod[lod].size(),
        1U);
    EXPECT_EQ(surfaceOf(world, key).crossings.size(), 6U);
  }
}

TEST(Brushes, ManyWeakStrokesBesideASolidTileEqualTheUnculledResult) {
  Random random(3);
  World world = rockWorld();
  const TileKey key{{0, 0, -4}, 0};
  std::vector<bool> opened;
  for (int stroke = 1; stroke <= 120; ++stroke) {
    const Vec3d start = randomNear(random, {-3, 16, -112}, 1);
    edit(world, {{BrushShape::capsule, Operation::densityOffset, start, start + Vec3d{0, 4, 0}, 2,
                  -0.125f, 6}});
    if (stroke % 20 == 0) {
      const std::uint64_t hash = surfaceOf(world, key).hash;
      EXPECT_EQ(hash, surfaceOf(world, key, {.reference = true}).hash) << stroke;
      opened.push_back(hash != 0);
    }
  }
  EXPECT_TRUE(!opened.front() && opened.back());
}

TEST(Brushes, AShapeAtTheCoordinateLimitHasTheVerticesOfOneAtTheOrigin) {
  Random random(4);
  const auto dug = [](EditBrush brush, const Vec3d& shift, int lod) {
    brush.a = brush.a + shift;
    brush.b = brush.shape == BrushShape::capsule ? brush.b + shift : brush.b;
    World world = rockWorld();
    edit(world, {brush});
    return surfaceOf(world, tileAt(brush.a, lod));
  };
  for (int round = 0; round < 12; ++round) {
    EditBrush brush = randomBrush(random, randomNear(random, {16, 16, -1008}, 4), 9);
    brush.operation = round % 2 == 0 ? Operation::carve : Operation::densityOffset;
    brush.strength = -20;
    const TileSurface home = dug(brush, {}, round % 3 / 2);
    ASSERT_FALSE(home.crossings.empty());
    EXPECT_EQ(dug(brush, {3'999'936, -3'999'936, -3'998'912}, round % 3 / 2).hash, home.hash);
  }
}

TEST(Brushes, UndiggableRockStaysButRockAddedBesideItCanGo) {
  World world(load(worldFile(R"({"ops": [{"op": "constant_rock"}]})", 1,
                             R"("materials": [{"id": 1, "diggable": false}], )")));
  edit(world,
       {sphere(Operation::addRock, {100, 0, 0}, 9), sphere(Operation::carve, {100, 0, -2}, 70)});
  for (const auto& [z, solid] :
       {std::pair{5.0, false}, {-0.5, true}, {-3.5, true}, {-4.5, false}}) {
    EXPECT_EQ(world.isSolidAt({100, 0, z}), solid) << z;
  }
  for (const TileKey& key : {TileKey{{3, 0, -1}, 0}, TileKey{{1, 0, -1}, 1}}) {
    EXPECT_NE(surfaceOf(world, key).hash, 0U);
    EXPECT_EQ(surfaceOf(world, key).hash, surfaceOf(world, key, {.reference = true}).hash);
  }
  World ordinary = rockWorld();
  edit(ordinary, {sphere(Operation::carve, {100, 0, -2}, 70)});
  EXPECT_FALSE(ordinary.isSolidAt({100, 0, -2}));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
