// The materials that brushes place, and the yields that they report.
#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <set>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

constexpr Vec3d kPlace{100, 16, -112};
constexpr std::uint8_t kStone = 0;
constexpr std::uint8_t kBedrock = 1;
constexpr std::uint8_t kSand = 4;
constexpr std::uint8_t kIron = 16;

/// Stone with veins of iron and of bedrock that cannot be dug.
World veinedWorld() {
  return World(load(worldFile(R"({"ops": [{"op": "constant_rock"},
      {"op": "material_vein", "frequency": 0.05, "abundance": 1},
      {"op": "material_vein", "id": "hard", "material": "bedrock", "frequency": 0.04, "abundance": 1}]})",
                              7, R"("materials": [{"id": 1, "diggable": false}], )")));
}

EditBrush made(EditBrush brush, std::uint8_t material) {
  brush.material = material;
  return brush;
}

Yields editForYields(World& world, const std::vector<EditBrush>& brushes) {
  std::string error;
  Yields yields = world.measureYields(orThrow(quantizeBrushes(brushes, error), error));
  edit(world, brushes);
  return yields;
}

std::int64_t totalDug(const Yields& yields) {
  std::int64_t total = 0;
  for (const Yield& yield : yields) {
    total += yield.dug;
  }
  return total;
}

/// Asks both views about the centre of every cube in the box.
Yields bruteForce(const WorldView& before, const WorldView& after, const VoxelBox& box) {
  const auto firstCentre = [&](int axis) { return std::floor(box.low[axis]) + 0.25; };
  const auto counts = detail::convert<int>((box.high - box.low) * 2) + Vec3i{4, 4, 4};
  std::vector<Vec3d> centres;
  for (int i = 0; i < counts.x * counts.y * counts.z; ++i) {
    const Vec3i cube{i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y};
    centres.push_back(Vec3d{firstCentre(0), firstCentre(1), firstCentre(2)} +
                      detail::convert<double>(cube) * 0.5);
  }
  const std::vector<float> was = before.densitiesAt(centres);
  const std::vector<float> is = after.densitiesAt(centres);
  Yields yields;
  for (std::size_t i = 0; i < centres.size(); ++i) {
    if (was[i] < 0 && is[i] >= 0) {
      addYields(yields, {{.material = before.materialAt(centres[i]), .dug = 1}});
    } else if (was[i] >= 0 && is[i] < 0) {
      addYields(yields, {{.material = after.materialAt(centres[i]), .added = 1}});
    }
  }
  return yields;
}

TEST(Yields, MatchBruteForceForEveryShapeAndOperationAcrossOreAndUndiggableRock) {
  World world = veinedWorld();
  Random random(5);
  Yields total;
  std::set<std::pair<EditBrush::Shape, Operation>> yielding;
  for (int round = 0; round < 90; ++round) {
    const auto material = static_cast<std::uint8_t>(2 + random.below(4));
    const EditBrush brush = made(randomBrush(random, randomNear(random, kPlace, 7), 3.5), material);
    const WorldView before = world.view();
    const Yields yields = editForYields(world, {brush});
    ASSERT_EQ(formatYields(yields), formatYields(bruteForce(before, world, brushReach(brush))))
        << round;
    addYields(total, yields);
    if (!yields.empty()) {
      yielding.emplace(brush.shape, brush.operation);
    }
  }
  EXPECT_EQ(yielding.size(), 9U);
  std::map<int, Yield> byMaterial;
  for (const Yield& yield : total) {
    byMaterial[yield.material] = yield;
  }
  EXPECT_GT(byMaterial[kStone].dug, 0);
  EXPECT_GT(byMaterial[kIron].dug, 0);
  EXPECT_GT(byMaterial[kSand].added, 0);
  EXPECT_EQ(byMaterial[kBedrock].dug, 0);

  // There was bedrock to resist.
  const Yields emptied = editForYields(world, {sphere(Operation::carve, kPlace, 8)});
  const Yields refilled = editForYields(world, {sphere(Operation::addRock, kPlace, 8)});
  EXPECT_GT(totalDug(emptied), 0);
  EXPECT_LT(refilled.at(0).added,
            totalDug(rockWorld().measureYields({{sphere(Operation::carve, kPlace, 8)}})));
}

TEST(Yields, AreTheShapesVolumeAlsoWhereTheyAreEstimated) {
  const World world = rockWorld();
  for (const double radius : {3.0, 6.0, 40.0, 100.0}) {
    const double volume = 4 * std::numbers::pi / 3 * radius * radius * radius * kYieldUnitsPerVoxel;
    const EditBrush dig = sphere(Operation::carve, {-3'999'000, 16, -128}, radius);
    EXPECT_NEAR(totalDug(world.measureYields({&dig, 1})), volume, volume / 100) << radius;
  }
}

TEST(Yields, AThousandSmallDigsSumToExactlyTheirUnion) {
  World world = veinedWorld();
  const WorldView untouched = world.view();
  Random random(9);
  std::vector<EditBrush> digs;
  Yields total;
  for (int round = 0; round < 1000; ++round) {
    const Vec3d centre = randomNear(random, kPlace, 8);
    digs.push_back(sphere(Operation::carve, centre, random.between(0.3, 1.5)));
    addYields(total, editForYields(world, {digs.back()}));
  }
  const Vec3d reach{10, 10, 10};
  EXPECT_EQ(total, bruteForce(untouched, world, {kPlace - reach, kPlace + reach}));
  EXPECT_GT(total.size(), 1U);

  World atOnce = veinedWorld();
  EXPECT_EQ(editForYields(atOnce, digs), total);
  EXPECT_TRUE(editForYields(world, digs).empty());
}

TEST(Yields, RefillingAMineNeverBringsItsOreBack) {
  const EditBrush dig = sphere(Operation::carve, kPlace, 8);
  for (const EditBrush& refill :
       {sphere(Operation::addRock, kPlace, 10),
        EditBrush{
            .operation = Operation::densityOffset, .a = kPlace, .radius = 11, .strength = 99}}) {
    World world = veinedWorld();
    const Yields first = editForYields(world, {dig});
    ASSERT_EQ(first.back().material, kIron);
    const std::int64_t volume = totalDug(first);
    EXPECT_EQ(editForYields(world, {made(refill, kSand), dig}), (Yields{{kSand, volume, volume}}));
  }
}

TEST(Materials, AddedRockLeavesTheRockThatWasThereAndPaintMovesNoVertex) {
  World world = rockWorld();
  const TileKey key = tileAt(kPlace, 0);
  edit(world, {sphere(Operation::carve, kPlace, 8),
               made(sphere(Operation::addRock, kPlace + Vec3d{8, 0, 0}, 4), kSand)});
  EXPECT_EQ(world.materialAt(kPlace + Vec3d{6, 0, 0}), kSand);
  EXPECT_EQ(world.materialAt(kPlace + Vec3d{10, 0, 0}), kStone);

  const TileMesh before = meshOf(world, key);
  const Vec3d floor = kPlace - Vec3d{0, 0, 8};
  EXPECT_TRUE(editForYields(world, {made(sphere(Operation::paint, floor, 3), kIron)}).empty());
  const TileMesh after = meshOf(world, key);
  ASSERT_EQ(after.indices, before.indices);
  std::set<int> materials;
  for (std::size_t i = 0; i < after.vertices.size(); ++i) {
    ASSERT_EQ(after.vertices[i].position, before.vertices[i].position);
    materials.insert(after.vertices[i].color.a);
  }
  EXPECT_EQ(materials, (std::set<int>{kStone, kSand, kIron}));
  EXPECT_EQ(after.hash, meshOf(world, key, {.reference = true}).hash);
}

TEST(Materials, UndiggableRockTakesNoPaintAndIsLeftWithSmoothWalls) {
  World world = veinedWorld();
  const Vec3d centre{112, 16, -112};
  edit(world,
       {made(sphere(Operation::paint, centre, 40), kSand), sphere(Operation::carve, centre, 40)});
  const TileKey key = tileAt(centre, 0);
  const TileMesh veins = meshOf(world, key);
  ASSERT_GT(veins.vertices.size(), 500U);
  for (const auto& vertex : veins.vertices) {
    ASSERT_EQ(vertex.color.a, kBedrock);
  }
  std::string error;
  EXPECT_LT(world.auditSurfaceFamily({&key, 1}, error).value().snappedShare, 0.05);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
