#include <gmock/gmock.h>

#include "load/terrain.h"
#include "mesh/tile_sampler.h"
#include "tests/core/support/scheduler.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;
using voxelforge::test::someOf;

class Regions : public ::testing::Test {
 protected:
  std::size_t cover(const std::vector<TileKey>& keys, bool analyticOnly = true) {
    std::size_t covered = 99;
    EXPECT_TRUE(world.compileTileRegion(keys, 3, scheduler, error, &covered, analyticOnly))
        << error;
    return covered;
  }

  World world = archetypeWorld("maze");
  TwoThreads scheduler;
  std::string error;
};

TEST_F(Regions, SkipsCoarseInitialAndResidentKeys) {
  ASSERT_TRUE(world.compile({.minVoxel{-64, -70, -64}, .maxVoxel{0, 0, 10}}, scheduler, error));
  EXPECT_EQ(world.regionCounts().tiles, 8U + 1U);
  EXPECT_EQ(cover({{{-1, -1, -1}, 0}, {{-1, -1, -1}, 1}}), 0U) << "in the first region";
  EXPECT_EQ(cover({{{0, 0, -1}, 2}}), 0U) << "not at full resolution";
  EXPECT_EQ(cover({{{-1, -3, -1}, 0}, {{5, 0, -1}, 1}, {{5, 0, -1}, 1}}), 2U);
  EXPECT_EQ(cover({{{5, 0, -1}, 1}, {{6, 0, -1}, 1}}, false), 1U) << "one is resident";
  EXPECT_EQ(world.regionCounts(), (RegionCounts{12, 1}));
}

TEST_F(Regions, RetainingReleasesTheRestButNotFromViews) {
  ASSERT_TRUE(world.compile({.minVoxel{0, 0, -32}, .maxVoxel{32, 32, 0}}, scheduler, error));
  const std::vector<TileKey> keys = tilesIn({{64, 0, -64}, {128, 64, 0}}, 0);
  EXPECT_EQ(cover(keys), 8U);
  EXPECT_EQ(scheduler.lastCount, 3U);
  const WorldView before = world.view();
  world.retainTileRegions(std::span(keys).first(2));
  EXPECT_EQ(world.regionCounts().tiles, 1U + 2U);
  EXPECT_EQ(before.regionCounts().tiles, 1U + 8U);
  EXPECT_EQ(cover(keys), 6U);
}

TEST_F(Regions, TheClipBoxLimitsWhatIsPrepared) {
  world = World(load(worldFile(stratumOf("maze") + "," + stratumOf("flat_plain"))));
  ShapeBuildRequest request{.minVoxel{0, 0, -64}, .maxVoxel{64, 64, 0}};
  request.clipMaxVoxel.z = -32;
  ASSERT_TRUE(world.compile(request, scheduler, error));
  EXPECT_EQ(world.regionCounts().tiles, 4U);

  request.includeFarWorld = true;
  ASSERT_TRUE(world.compile(request, scheduler, error));
  for (const FarConnectorSegment& segment : world.farConnectorSegments()) {
    EXPECT_EQ(cover({tileAt((segment.start + segment.end) * 0.5, 0)}), 0U);
  }
}

TEST_F(Regions, ARefusedCallChangesNothing) {
  world = World(load(worldFile(stratumOf("maze"), 1, R"("detail": {"variant": "rugged"}, )")));
  const ShapeBuildRequest good{.maxVoxel{32, 32, 32}, .detailVariant = "Rugged"};
  ASSERT_TRUE(world.compile(good, scheduler, error)) << error;

  const std::pair<ShapeBuildRequest, const char*> refused[] = {
      {{.detailVariant = "smooth"}, R"(detailVariant: the request names "smooth")"},
      {{.tunnelProfile = "wide"}, "tunnelProfile"},
      {{.detailProfile = "fine"}, "detailProfile"},
      {{.minVoxel{1, 0, 0}}, "minVoxel"},
      {{.clipMinVoxel{0, 0, 5'000'000}}, "clipMinVoxel"},
      {{.minVoxel{INT32_MIN, INT32_MIN, INT32_MIN}, .maxVoxel{INT32_MAX, INT32_MAX, INT32_MAX}},
       "limit of 131072"}};
  for (const auto& [request, message] : refused) {
    EXPECT_FALSE(world.compile(request, scheduler, error));
    EXPECT_THAT(error, HasSubstr(message));
  }
  const std::vector<TileKey> invalid{{{3, 0, 0}, 0}, {{0, 0, 0}, -1}};
  EXPECT_FALSE(world.compileTileRegion(invalid, 1, scheduler, error));
  EXPECT_THAT(error, HasSubstr("LOD -1"));
  EXPECT_FALSE(world.compileTileRegion(tilesIn({{0, 0, 0}, {1024, 1024, 160}}, 0), 1, scheduler,
                                       error, nullptr, false));
  EXPECT_THAT(error, HasSubstr("limit of 4096"));

  struct Idle final : JobScheduler {
    void parallel_for(std::size_t, const std::function<void(std::size_t)>&) override {}
  } idle;
  EXPECT_FALSE(world.compile(good, idle, error));
  EXPECT_THAT(error, HasSubstr("without running job 0"));
  EXPECT_EQ(world.regionCounts(), (RegionCounts{1, 0}));
}

TEST_F(Regions, ATileReadsItsFeaturesAndItsPage) {
  using namespace detail;
  const TileKey key = tilesWithSurface(world, {90, 0, -128}, 0, 1).front();
  const auto terrainOf = [](std::int64_t seed) {
    return Terrain(readWorld(JsonValue::parse(worldFile(stratumOf("maze"), seed), 1000)));
  };
  const Terrain terrain = terrainOf(1337);
  const Region region = compileRegion(terrain.field, key, true);
  for (const bool isPrepared : {true, false}) {
    Workspace workspace(true,
                        std::span(region.features).first(isPrepared ? region.features.size() : 0));
    terrain.field.evaluate(Points::single(latticeOf(key).originQ, workspace.arena), kDensity,
                           workspace);
    EXPECT_EQ(workspace.allGathered().empty(), isPrepared);
  }

  // A page from other terrain must show, or equal tiles would prove nothing.
  const Terrain other = terrainOf(1);
  const EditHistory noEdits;
  const auto densitiesFrom = [&](const Field& field, const PackedPage* page) {
    Sampler sampler(field, noEdits, 0, {}, Workspace(true), page);
    const Block block = sampler.sample(sampler.pointsOf(latticeOf(key)), kDensity);
    return std::vector(block.density.begin(), block.density.end());
  };
  EXPECT_TRUE(densitiesFrom(other.field, &region.page.value()) ==
              densitiesFrom(terrain.field, nullptr));
  EXPECT_FALSE(densitiesFrom(other.field, nullptr) == densitiesFrom(terrain.field, nullptr));
}

class RegionParity : public ::testing::TestWithParam<std::string> {};

TEST_P(RegionParity, TilesAreEqualAlongDifferentCameraPaths) {
  const ResolvedWorldSnapshot snapshot =
      load(worldFile(stratumOf(GetParam()) + "," + stratumOf("flat_plain"), 5,
                     R"("materials": [{"id": 1, "diggable": false}], )"));
  World plain(snapshot);
  World analytic(snapshot);
  World packed(snapshot);
  const Vec3d landmark = snapshot.configuration().strata[0].landmark;
  const auto viewFrom = [](const Vec3d& camera) {
    std::vector<TileKey> keys;
    for (int lod = 0; lod < 3; ++lod) {
      const Vec3d reach{24, 24, 24};
      std::ranges::copy(tilesIn({camera - reach, camera + reach}, lod), std::back_inserter(keys));
    }
    return keys;
  };
  TwoThreads scheduler;
  std::string error;
  ASSERT_TRUE(analytic.compile({.minVoxel{0, 0, -256}, .maxVoxel{64, 64, 0}}, scheduler, error));

  Random random(2);
  std::size_t surfaces = 0;
  for (const Vec3d& camera : {landmark, landmark + Vec3d{-40, 9, 0}, Vec3d{10, 0, -250}}) {
    const std::vector<TileKey> keys = viewFrom(camera);
    for (World* world : {&analytic, &packed}) {
      for (const auto& stop : {viewFrom(randomNear(random, camera, 40)), keys}) {
        ASSERT_TRUE(world->compileTileRegion(stop, 2, scheduler, error, nullptr, world != &packed));
        world->retainTileRegions(stop);
      }
    }
    const std::vector brushes{sphere(EditBrush::Operation::carve, camera, 9),
                              randomBrush(random, randomNear(random, camera, 16), 6)};
    for (World* world : {&plain, &analytic, &packed}) {
      edit(*world, brushes);
    }
    for (const TileKey& key : keys) {
      const std::uint64_t hash = surfaceOf(plain, key).hash;
      surfaces += hash != 0 ? 1 : 0;
      EXPECT_EQ(surfaceOf(analytic, key).hash, hash) << describe(key);
      EXPECT_EQ(surfaceOf(packed, key).hash, hash) << describe(key);
      const Vec3d position = randomNear(random, camera, 24);
      EXPECT_EQ(packed.densityAt(position), plain.densityAt(position));
    }
  }
  EXPECT_GT(surfaces, 12U);
}

INSTANTIATE_TEST_SUITE_P(Archetypes, RegionParity, ::testing::ValuesIn(someOf(archetypeNames())),
                         [](const auto& archetype) { return archetype.param; });

TEST(FarConnectors, FollowThePassagesAndAreFoundByBox) {
  EXPECT_TRUE(archetypeWorld("maze").farConnectorSegments().empty());
  const std::string entry = R"("params": {"spine": {"entry": true}}, )";
  const World world(load(
      worldFile(stratumOf("maze", entry) + "," + stratumOf("maze") + "," + stratumOf("maze"))));
  const std::vector<FarConnectorSegment> segments = world.farConnectorSegments();
  ASSERT_EQ(segments.front().stratum, 0U);
  ASSERT_EQ(segments.back().stratum, 1U);
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const FarConnectorSegment& segment = segments[index];
    EXPECT_FALSE(world.isSolidAlongSegment(segment.start, segment.end, 1));
    const Vec3d wall = segment.end + Vec3d{0, 0, segment.radius};
    EXPECT_THAT(world.farConnectorCandidates(wall, wall), ::testing::Contains(index));
  }
  EXPECT_THAT(world.farConnectorCandidates({-1e4, -1e4, -20}, {1e4, 1e4, 99}),
              ::testing::IsEmpty());
}

}  // namespace
}  // namespace VoxelForgeCore::testing
