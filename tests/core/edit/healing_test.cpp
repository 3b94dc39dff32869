// What is particular to the heal brush. The conformance suite has the rest.
#include <gmock/gmock.h>

#include <set>

#include "VoxelForgeCore/mining.h"
#include "edit/brush.h"
#include "math/voxel_box.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

/// Caves with veins of ore, and veins that cannot be dug.
World oreCaves() {
  const std::string veins = R"("ops": [{"op": "material_vein", "material": "bedrock"},
                                       {"op": "material_vein", "material": "gold_ore"}], )";
  return World(load(
      worldFile(stratumOf("maze", veins), 3, R"("materials": [{"id": 1, "diggable": false}], )")));
}

class Healing : public ::testing::Test {
 protected:
  /// Digs, builds and paints near the site.
  void spoil(int count, double spread) {
    for (int index = 0; index < count; ++index) {
      EditBrush brush = randomBrush(random, randomNear(random, site, spread), 4);
      brush.material = static_cast<std::uint8_t>(4 + random.below(8));
      brush.operation = index % 5 == 4 ? Operation::paint : brush.operation;
      edit(world, {brush});
    }
  }

  EditBrush heal(double radius) const { return sphere(Operation::heal, site, radius); }

  /// How many of the points differ from the generated terrain in density or material.
  std::ptrdiff_t countSpoilt(const std::vector<Vec3d>& points) const {
    const WorldView generated = world.at(0);
    return std::ranges::count_if(points, [&](const Vec3d& point) {
      return world.densityAt(point) != generated.densityAt(point) ||
             world.materialAt(point) != generated.materialAt(point);
    });
  }

  Random random{11};
  World world = oreCaves();
  const Vec3d site = world.snapshot().configuration().strata[0].landmark;
};

TEST_F(Healing, EveryShapeIsTheGeneratedTerrainInside) {
  for (int shape = 0; shape < 6; ++shape) {
    spoil(30, 6);
    EditBrush brush = heal(7);
    brush.shape = static_cast<EditBrush::Shape>(shape);
    brush.b = detail::hasAxis(brush.shape) ? site + Vec3d{5, 6, 7} : Vec3d{8, 8, 8};
    const detail::Solid solid(brush);
    std::vector<Vec3d> inside;
    while (inside.size() < 300) {
      if (const Vec3d point = randomNear(random, site, 9); solid.leastDistanceAt(point) < -0.01) {
        inside.push_back(point);
      }
    }
    EXPECT_GT(countSpoilt(inside), 30) << shape;
    edit(world, {brush});
    EXPECT_EQ(countSpoilt(inside), 0) << shape;
  }
}

TEST_F(Healing, RestoresTheTilesAndChangesNothingMoreWhenRepeated) {
  spoil(60, 8);
  const auto hashes = [&](const WorldView& view) {
    return std::pair(surfaceOf(view, tileAt(site, 0)).hash, surfaceOf(view, tileAt(site, 1)).hash);
  };
  edit(world, {heal(6)});
  const auto partly = hashes(world);
  EXPECT_NE(partly, hashes(world.at(0)));
  EXPECT_NE(partly, hashes(world.at(60)));
  EXPECT_THAT(world.measureYields(std::vector{heal(6)}), ::testing::IsEmpty());
  edit(world, {heal(6)});
  EXPECT_EQ(hashes(world), partly);
  edit(world, {heal(40)});
  EXPECT_EQ(hashes(world), hashes(world.at(0)));
}

TEST_F(Healing, BlendsWithNoStep) {
  World rock = rockWorld();
  const Vec3d centre{0, 0, -100};
  edit(rock, {sphere(Operation::carve, centre, 20), sphere(Operation::heal, centre, 5)});
  const float base = rock.densityAt(centre + Vec3d{7, 0, 0});
  EXPECT_GT(base, 0);
  EXPECT_EQ(rock.densityAt(centre + Vec3d{5, 0, 0}), -base);
  for (double x = 4; x < 8; x += 1.0 / 64) {
    EXPECT_NEAR(rock.densityAt(centre + Vec3d{x, 0, 0}),
                rock.densityAt(centre + Vec3d{x + 1.0 / 64, 0, 0}), base / 60);
  }
}

TEST_F(Healing, YieldsBackWhatWasDugOreIncluded) {
  const std::vector dig{sphere(Operation::carve, site, 20)};
  Yields expected = world.measureYields(dig);
  ASSERT_GT(expected.size(), 1U);
  for (Yield& yield : expected) {
    std::swap(yield.dug, yield.added);
  }
  edit(world, dig);
  EXPECT_EQ(world.measureYields(std::vector{heal(20)}), expected);
}

TEST_F(Healing, AgreesWithTheReferenceWhereEditsAreBaked) {
  std::set<std::uint64_t> hashes;
  for (int round = 0; round < 10; ++round) {
    spoil(round == 0 ? 80 : round, 8);
    edit(world, {sphere(Operation::heal, randomNear(random, site, 6), 5)});
    if (round % 4 == 3) {
      undoEntry(world, world.sequence() - random.below(6));
    }
    for (const TileKey& key : {tileAt(site, 0), tileAt(site, 1)}) {
      const std::uint64_t hash = surfaceOf(world, key).hash;
      EXPECT_EQ(hash, surfaceOf(world, key, {.reference = true}).hash) << round;
      hashes.insert(hash);
    }
  }
  EXPECT_GT(hashes.size(), 8U);
}

TEST_F(Healing, ClaimsToCoverOnlyWhatLiesInside) {
  const auto around = [&](int voxels) {
    return detail::BoxQ::at(detail::toQ(site)).grown(voxels * detail::kVoxelQ);
  };
  EXPECT_TRUE(detail::Brush(heal(20)).heals(around(11)));
  EXPECT_FALSE(detail::Brush(heal(20)).heals(around(12)));
  EXPECT_FALSE(detail::Brush(sphere(Operation::carve, site, 20)).heals(around(1)));
  EditBrush box = heal(0);
  box.shape = EditBrush::Shape::roundedBox;
  box.b = {16.5, 16.5, 16.5};
  EXPECT_TRUE(detail::Brush(box).heals(around(16)));
  EXPECT_FALSE(detail::Brush(box).heals(around(17)));
}

TEST_F(Healing, SparesNothingAndHasNoMaterial) {
  EditBrush given = heal(5);
  given.spare = {2};
  given.material = 7;
  std::string error;
  const std::vector brushes = orThrow(quantizeBrushes({&given, 1}, error), error);
  EXPECT_THAT(brushes.front().spare, ::testing::IsEmpty());
  EXPECT_EQ(brushes.front().material, 0);
  EXPECT_EQ(withMiningRules(brushes, {.power = 0}, {}, world.snapshot().configuration().palette),
            brushes);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
