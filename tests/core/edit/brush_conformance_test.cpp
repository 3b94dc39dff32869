// What every shape must do with every operation, on hilly ground of several materials.
#include <gmock/gmock.h>

#include "VoxelForgeCore/edit_log.h"
#include "edit/brush.h"
#include "math/lattice.h"
#include "math/voxel_box.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using voxelforge::test::rounds;

constexpr std::uint8_t kSparedClay = 11;

class BrushConformance : public ::testing::TestWithParam<std::tuple<int, int>> {
 protected:
  /// Lays a lump with a patch of clay on the ground, at the edge of four tiles.
  BrushConformance() {
    site = groundAt(world, 64, 32);
    EditBrush lump = sphere(EditBrush::Operation::addRock, site + Vec3d{2, 1, 1}, 3);
    lump.material = 4;
    EditBrush patch = sphere(EditBrush::Operation::paint, site - Vec3d{2, 0, 1}, 2);
    patch.material = kSparedClay;
    edit(world, {lump, patch});
    prefab = uploadCopy(world, world, grownBox({site, site}, 5));
  }

  /// The first round's is plain, and the others have every detail.
  EditBrush anyBrush(int round) {
    using enum EditBrush::Shape;
    EditBrush brush{.shape = static_cast<EditBrush::Shape>(std::get<0>(GetParam())),
                    .operation = static_cast<EditBrush::Operation>(std::get<1>(GetParam())),
                    .a = randomNear(random, site, 1),
                    .b = randomNear(random, {3.5, 3.5, 3.5}, 1),
                    .radius = random.between(3, 4),
                    .falloff = static_cast<float>(random.between(0, 2)),
                    .material = 7,
                    .plane = {randomNear(random, site, 1), randomNear(random, {0, 0, 1}, 1)},
                    .distance = random.between(0.3, 1.5) * (round % 2 == 0 ? 1 : -1),
                    .asset = prefab.hash()};
    const bool smooths = brush.operation == EditBrush::Operation::smooth;
    brush.strength = smooths ? 1.0f : (round % 2 == 0 ? -14.0f : 14.0f);
    brush.b = hasAxis(brush.shape) ? brush.a + brush.b : brush.b;
    brush.radius *= brush.shape == roundedBox ? 0.4 : 1;
    if (round > 0) {
      brush.rotation = randomNear(random, {}, 180);
      brush.endRadius = random.between(1, 5);
      brush.roughness = random.between(0, 1.5);
      brush.direction = static_cast<EditBrush::Direction>(round % 3);
      brush.spare = {kSparedClay};
    }
    std::string error;
    const std::vector quantised = orThrow(quantizeBrushes({&brush, 1}, error), error);
    return orThrow(world.resolveBrushes(quantised, error), error).front();
  }

  /// Runs a check on a few brushes, of which at least one has every detail.
  template <typename Check>
  void forEachBrush(Check check) {
    for (int round = 0; round <= rounds(2); ++round) {
      const EditBrush brush = anyBrush(round);
      SCOPED_TRACE(formatRequestLine({.brushes = {brush}}).substr(0, 400));
      check(brush);
    }
  }

  std::vector<std::uint64_t> hashesNearSite(const WorldView& view) const {
    std::vector<std::uint64_t> hashes;
    for (const TileKey& key : tilesIn(grownBox({site, site}, 12), 0)) {
      hashes.push_back(surfaceOf(view, key).hash);
    }
    return hashes;
  }

  Random random{static_cast<std::uint64_t>(8 * std::get<0>(GetParam()) + std::get<1>(GetParam()))};
  World world = archetypeWorld("surface_world");
  Vec3d site;
  Stamp prefab;
};

TEST_P(BrushConformance, ItsBoundsHoldAndItKeepsToItsShape) {
  forEachBrush([&](const EditBrush& brush) {
    const Stamp& stamp = brush.asset != 0 ? prefab : brush.stamp;
    const Brush applied(brush,
                        stamp ? std::make_shared<StampGrid>(StampGrid::unpack(stamp)) : nullptr);
    for (int trial = 0; trial < 60; ++trial) {
      Workspace workspace(true);
      const Lattice lattice{toQ(randomNear(random, site, 11)), 16 << random.below(5), {4, 4, 4}};
      const Axes axes = evenAxes(lattice.originQ, lattice.stepQ, lattice.counts, workspace.arena);
      const Block block(Points::onGrid(axes, workspace.arena), kMaterial, 8, workspace);
      const Range before = Range::of(static_cast<float>(random.between(-8, 8)))
                               .joined(Range::of(trial % 2 == 0 ? -8.0f : 8.0f));
      for (std::size_t i = 0; i < block.size(); ++i) {
        block.density[i] = i % 2 == 0 ? before.low : before.high;
        block.material[i] = random.chance(0.5) ? kSparedClay : 0;
      }
      const Block old = block.clone();
      const Block unedited = block.clone();
      const Range generated = trial % 3 == 0 ? Range::around(8) : -before;
      for (std::size_t i = 0; i < block.size(); ++i) {
        unedited.density[i] = i % 4 < 2 ? generated.low : generated.high;
        unedited.material[i] = 3;
      }
      applied.apply(block, 8, {unedited.density, unedited.material});
      const Range bound = applied.bound(lattice.box(), before, generated, 8);
      if (applied.heals(lattice.box())) {
        ASSERT_TRUE(std::ranges::equal(block.density, unedited.density));
        ASSERT_TRUE(std::ranges::equal(block.material, unedited.material));
      }
      for (std::size_t i = 0; i < block.size(); ++i) {
        const Vec3i positionQ{block.points.x[i], block.points.y[i], block.points.z[i]};
        const VoxelBox point{toVoxels(positionQ), toVoxels(positionQ)};
        ASSERT_TRUE(bound.contains(block.density[i])) << describe(point.low);
        if (block.density[i] != old.density[i] || block.material[i] != old.material[i]) {
          ASSERT_TRUE(brushReaches(brush, grownBox(point, kVoxelsPerQ))) << describe(point.low);
        }
        if ((block.density[i] < 0) != (old.density[i] < 0)) {
          ASSERT_TRUE(applied.signReach().meets(BoxQ::at(positionQ)));
          ASSERT_TRUE(boxesMeet(brushBounds(brush), grownBox(point, 4 * kVoxelsPerQ)));
        }
      }
    }
  });
}

TEST_P(BrushConformance, TheReferenceAgreesAndEveryChangedTileIsAffected) {
  forEachBrush([&](const EditBrush& brush) {
    const WorldView before = world.view();
    const std::vector<TileKey> keys = tilesIn(grownBox({site, site}, 33), 0);
    const std::vector<TileKey> affected = edit(world, {brush}, keys).affectedByLod[0];
    for (const TileKey& key : keys) {
      if (!std::ranges::binary_search(affected, key)) {
        EXPECT_EQ(surfaceOf(world, key).hash, surfaceOf(before, key).hash) << describe(key);
      }
    }
    for (const TileKey& key : {tileAt(site, 0), tileAt(site, 1)}) {
      EXPECT_EQ(surfaceOf(world, key).hash, surfaceOf(world, key, {.reference = true}).hash);
    }
  });
}

TEST_P(BrushConformance, ItsYieldsAreWhatBruteForceCounts) {
  forEachBrush([&](const EditBrush& brush) {
    const WorldView after = world.withBrushes({&brush, 1});
    VoxelBox box = brushReach(brush);
    box.low = Vec3d{std::floor(box.low.x), std::floor(box.low.y), std::floor(box.low.z)} +
              Vec3d{0.25, 0.25, 0.25};
    const std::vector<Vec3d> centres = pointsIn(box, 0.5);
    const std::vector<float> was = world.densitiesAt(centres);
    const std::vector<float> is = after.densitiesAt(centres);
    Yields counted;
    for (std::size_t i = 0; i < centres.size(); ++i) {
      const bool mayBeReplaced =
          (brush.asset != 0 || brush.operation == EditBrush::Operation::heal) && is[i] < 0 &&
          brushMeets(brush, {centres[i], centres[i]});
      if ((was[i] < 0) != (is[i] < 0) ||
          (mayBeReplaced && world.materialAt(centres[i]) != after.materialAt(centres[i]))) {
        addYields(counted, {{world.materialAt(centres[i]), was[i] < 0 ? 1 : 0, 0},
                            {after.materialAt(centres[i]), 0, is[i] < 0 ? 1 : 0}});
      }
    }
    EXPECT_EQ(world.measureYields({&brush, 1}), counted);
    if (!brush.spare.empty()) {
      EXPECT_TRUE(std::ranges::none_of(counted, [](const Yield& yield) {
        return yield.material == kSparedClay && yield.dug > 0;
      }));
    }
  });
}

TEST_P(BrushConformance, ARollbackLeavesTheFoldOfWhatRemains) {
  const std::vector<std::uint64_t> untouched = hashesNearSite(world);
  bool hasChanged = false;
  forEachBrush([&](const EditBrush& brush) {
    edit(world, {brush});
    const std::uint64_t sequence = world.sequence();
    hasChanged = hasChanged || hashesNearSite(world) != untouched;
    EXPECT_THAT(world.brushesChangedBy(sequence), ::testing::ElementsAre(brush));

    World withoutLump = archetypeWorld("surface_world");
    uploadCopy(withoutLump, world.at(1), grownBox({site, site}, 5));
    edit(withoutLump, {brush});
    undoEntry(world, 1);
    EXPECT_EQ(hashesNearSite(world), hashesNearSite(withoutLump));
    undoEntry(world, world.sequence());
    undoEntry(world, sequence);
    EXPECT_EQ(hashesNearSite(world), untouched);
  });
  EXPECT_TRUE(hasChanged);
}

TEST_P(BrushConformance, ItsLineReadsBackTheSame) {
  forEachBrush([&](const EditBrush& brush) {
    const LogEntry entry = nextEntry({}, {.brushes = {brush}}, 0);
    std::string error;
    EXPECT_EQ(orThrow(parseLogLine(formatLogLine(entry, {}), error), error).request, entry.request);
  });
}

std::string nameOfCase(const ::testing::TestParamInfo<std::tuple<int, int>>& tested) {
  constexpr std::array kShapes{"sphere", "capsule", "box", "cylinder", "cone", "wedge"};
  constexpr std::array kOperations{"carve",  "add",   "offset", "paint", "flatten",
                                   "smooth", "erode", "paste",  "heal"};
  return std::string(kShapes.at(std::get<0>(tested.param))) + "_" +
         kOperations.at(std::get<1>(tested.param));
}

INSTANTIATE_TEST_SUITE_P(Every, BrushConformance,
                         ::testing::Combine(::testing::Range(0, 6), ::testing::Range(0, 9)),
                         nameOfCase);

}  // namespace
}  // namespace VoxelForgeCore::testing
