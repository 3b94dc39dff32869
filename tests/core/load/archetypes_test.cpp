// What must hold for the field and the tiles of every archetype.
#include <gtest/gtest.h>

#include <future>
#include <set>

#include "tests/core/support/mesh_checks.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using voxelforge::test::rounds;
using voxelforge::test::someOf;
using namespace detail;

/// For each of 200 level lines along `axis`, how often it passes between rock and air.
std::vector<int> wallsAlongLines(const WorldView& view, int axis) {
  Random random(1);
  std::vector<int> walls;
  for (int line = 0; line < 200; ++line) {
    std::vector<Vec3d> positions(
        100, {random.between(-900, 900), random.between(-900, 900), random.between(-240, -16)});
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i][axis] += 3.0 * static_cast<double>(i);
    }
    const std::vector<float> densities = view.densitiesAt(positions);
    walls.push_back(0);
    for (std::size_t i = 1; i < densities.size(); ++i) {
      walls.back() += (densities[i] < 0) != (densities[i - 1] < 0) ? 1 : 0;
    }
  }
  return walls;
}

bool isVaried(const std::vector<int>& walls) {
  return std::ranges::count_if(walls, [](int count) { return count > 1; }) >= 4;
}

bool survivesBruteForce(const WorldView& view, const Vec3i& origin, int step, int cells,
                        BoxClassification verdict) {
  const int side = cells + 1;
  std::vector<Vec3d> positions;
  for (int i = 0; i < side * side * side; ++i) {
    positions.push_back(
        convert<double>(origin + Vec3i{i % side, i / side % side, i / side / side} * step));
  }
  return std::ranges::all_of(view.densitiesAt(positions), [&](float density) {
    return (density < 0) == (verdict == BoxClassification::allSolid);
  });
}

class Archetype : public ::testing::TestWithParam<std::string> {
 protected:
  const World world = archetypeWorld(GetParam());
  const Vec3d landmark = world.snapshot().configuration().strata[0].landmark;
};

TEST_P(Archetype, EverySeedGivesVariedTerrainOfItsOwn) {
  std::set<std::vector<int>> seen;
  for (const std::int64_t seed : std::initializer_list<std::int64_t>{
           0, -1, 10'000'000, 2'000'000'000, INT64_MIN, INT64_MAX}) {
    const World seeded = archetypeWorld(GetParam(), seed);
    for (const int axis : {0, 1}) {
      const std::vector<int> walls = wallsAlongLines(seeded, axis);
      EXPECT_TRUE(isVaried(walls)) << "seed " << seed;
      EXPECT_TRUE(seen.insert(walls).second) << "seed " << seed;
    }
  }
}

TEST_P(Archetype, OrderThreadsAndAnotherWorldChangeNoBit) {
  std::vector<TileKey> keys;
  for (const int lod : {0, 1, 2, 4}) {
    std::ranges::copy(tilesWithSurface(world, landmark, lod, 2), std::back_inserter(keys));
  }
  auto backward = std::async(std::launch::async, [&] {
    const World other = archetypeWorld(GetParam(), 99);
    std::vector<std::uint64_t> hashes(keys.size());
    for (std::size_t i = keys.size(); i-- > 0;) {
      surfaceOf(other, keys[i]);
      hashes[i] = surfaceOf(world, keys[i]).hash;
    }
    return hashes;
  });
  std::vector<std::uint64_t> hashes;
  Random random(4);
  for (const TileKey& key : keys) {
    const TileMesh mesh = meshOf(world, key, {.captureDensitySamples = true, .reference = true});
    hashes.push_back(mesh.hash);
    for (int probe = 0; probe < 50; ++probe) {
      const int i = random.below(33 * 33 * 33);
      const Vec3i sample =
          tileOrigin(key) + Vec3i{i % 33, i / 33 % 33, i / 33 / 33} * (1 << key.lod);
      ASSERT_EQ(world.densityAt(convert<double>(sample)), mesh.densitySamples.at(i));
    }
  }
  EXPECT_EQ(backward.get(), hashes);
}

TEST_P(Archetype, VerdictsSurviveBruteForce) {
  Random random(5);
  std::array<int, 3> verdicts{};
  for (int round = 0; round < 2400; ++round) {
    const Vec3i origin = convert<int>(randomNear(random, landmark, round % 2 == 0 ? 40 : 200));
    const int step = 1 << random.below(3);
    const int cells = random.below(9);
    const BoxClassification verdict = world.classifyBox(origin, step, cells);
    ++verdicts[static_cast<int>(verdict)];
    ASSERT_TRUE(verdict == BoxClassification::mixed ||
                survivesBruteForce(world, origin, step, cells, verdict))
        << describe(convert<double>(origin)) << " step " << step << " cells " << cells;
  }
  EXPECT_GE(std::ranges::min(verdicts), 10) << "each verdict must occur";
}

TEST_P(Archetype, MostEmptyTilesAreSkipped) {
  std::vector<TileKey> skipped;
  double empty = 0;
  for (const TileKey& key : someOf(tilesIn({{-256, -256, -256}, {256, 256, -32}}, 0))) {
    const TileSurface surface = surfaceOf(world, key);
    empty += surface.hash == 0 ? 1 : 0;
    if (surface.skipped) {
      skipped.push_back(key);
    }
  }
  const double share = static_cast<double>(skipped.size()) / empty;
  RecordProperty("skipped_percent", static_cast<int>(100 * share));
  EXPECT_GE(share, GetParam() == "tunnel_network" || GetParam() == "underwater" ? 0.9 : 0.7);

  prioritizeTiles(skipped, tileAt(landmark, 0).coordinate);
  for (const TileKey& key : std::span(skipped).first(rounds(16))) {
    EXPECT_EQ(surfaceOf(world, key, {.reference = true}).hash, 0U) << describe(key);
  }
}

TEST_P(Archetype, AViewIsClosedAcrossLevels) {
  std::vector<TileMesh> meshes;
  for (const TileKey& key : smallViewAround(tilesWithSurface(world, landmark, 0, 1).front())) {
    meshes.push_back(meshOf(world, key));
  }
  EXPECT_EQ(openEdgesOf(meshes, true), 0U);
  EXPECT_GT(openEdgesOf(meshes, false), 0U);
}

TEST_P(Archetype, AppendingAStratumChangesOnlyTheBoundaryAndThePassage) {
  const World deeper(load(worldFile(stratumOf(GetParam()) + "," + stratumOf("maze"))));
  int kept = 0;
  for (const TileKey& key : someOf(tilesIn({{-192, -192, -256}, {192, 192, 0}}, 1))) {
    // The margin covers the fillet of the tube's wall, and whatever carries its floor.
    const Vec3d margin{16, 16, 16};
    const VoxelBox reach = tileReach(key);
    const bool isAway =
        reach.low.z > -256 &&
        deeper.farConnectorCandidates(reach.low - margin, reach.high + margin).empty();
    const bool isSame = surfaceOf(world, key).hash == surfaceOf(deeper, key).hash;
    EXPECT_TRUE(isSame || !isAway) << describe(key);
    kept += isAway ? 1 : 0;
  }
  EXPECT_GT(kept, rounds(30));

  const auto differsAlong = [&](const FarConnectorSegment& tube) {
    const TileKey key = tileAt(tube.end, 1);
    return surfaceOf(world, key).hash != surfaceOf(deeper, key).hash;
  };
  EXPECT_TRUE(std::ranges::any_of(deeper.farConnectorSegments(), differsAlong));
}

TEST_P(Archetype, AnOpThatAddsNothingLeavesTheOthersAlone) {
  std::string file = world.snapshot().toJson();
  const std::string idle = R"({"op": "grid_columns", "id": "idle", "probability": 0},)";
  const World shifted(load(file.insert(file.find('[', file.find("\"ops\"")) + 1, idle)));
  ASSERT_EQ(shifted.snapshot().configuration().strata[0].ops.front(), "idle");
  for (const TileKey& key : tilesWithSurface(world, landmark, 1, 4)) {
    EXPECT_EQ(surfaceOf(shifted, key).hash, surfaceOf(world, key).hash);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Archetype, ::testing::ValuesIn(archetypeNames()),
                         [](const auto& archetype) { return archetype.param; });

TEST(ArchetypeCheckers, RejectFlatTerrainAndAFalseVerdict) {
  const World flat(load(worldFile(
      R"({"ops": [{"op": "slab_void", "floor_roughness": 0, "ceiling_roughness": 0}]})")));
  EXPECT_FALSE(isVaried(wallsAlongLines(flat, 0)));
  EXPECT_FALSE(survivesBruteForce(flat, {99, 0, -196}, 1, 8, BoxClassification::allSolid));
  EXPECT_FALSE(survivesBruteForce(flat, {99, 0, -196}, 1, 8, BoxClassification::allAir));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
