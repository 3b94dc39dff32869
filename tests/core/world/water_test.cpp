// Where seas, lakes and rivers stand, and that their meshes agree with the queries.
#include <gmock/gmock.h>

#include <set>

#include "tests/core/support/worlds.h"
#include "tests/support/temp_dir.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;

/// An island in a sea at z = -190, with a lake in its crater, a river and a cave with a pool.
std::string islandFile(const std::string& keys = "",
                       const std::string& river = "[70, 0], [160, 40], [260, -20], [420, 0]") {
  return worldFile(
      R"({"open_sky": true, "water_level": -190, "params": {"spine": {"radius": 0}}, )" + keys + R"(
      "lakes": [{"at": [0, 0], "radius": 38, "level": -92},
                {"from": [-140, -30], "to": [-80, 30], "level": -226, "depth": 20}],
      "ops": [{"op": "heightfield", "ops": [
          {"op": "structural_height", "base": -210, "elevation_range": 0, "detail": 0},
          {"op": "hill", "at": [0, 0], "radius": 400, "height": 130},
          {"op": "crater", "at": [0, 0], "radius": 40, "depth": 25},
          {"op": "river", "width": 12, "speed": 2, "points": [)" +
      river + R"(]}]},
        {"op": "sphere", "at": [-110, 0, -220], "radius": 20}, {"op": "sdf_carve"}]})");
}

/// The height of the tile's water in a column, if it has any there.
std::optional<double> surfaceAt(const WaterMesh& mesh, const TileKey& key, double x, double y) {
  std::optional<double> highest;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](std::size_t index) {
      return detail::convert<double>(mesh.vertices[mesh.indices[first + index % 3]].position) *
                 0.04 +
             detail::convert<double>(tileOrigin(key)) - Vec3d{x, y, 0};
    };
    double area = 0;
    double height = 0;
    bool isInside = true;
    for (std::size_t index = 0; index < 3; ++index) {
      const double share =
          corner(index + 1).x * corner(index + 2).y - corner(index + 1).y * corner(index + 2).x;
      isInside = isInside && share >= 0;
      area += share;
      height += share * corner(index).z;
    }
    highest = std::max(highest, isInside ? std::optional(height / area) : std::nullopt);
  }
  return highest;
}

TEST(Water, ARoomUnderTheDemosMountainIsDry) {
  World demo(load(voxelforge::test::readFile("worlds/demo.json")));
  edit(demo, {sphere(EditBrush::Operation::carve, {56, 32, -215}, 6)});
  ASSERT_FALSE(demo.isSolidAt({56, 32, -215}));
  ASSERT_GT(demo.snapshot().configuration().strata[0].waterZ, -215);
  EXPECT_FALSE(demo.isUnderwaterAt({56, 32, -215}));
}

TEST(Water, FillsWhatLiesAboveTheGroundAndALittleBelow) {
  const ResolvedWorldSnapshot island = load(islandFile());
  EXPECT_EQ(island.waterLevelAt({0, 600, -200}), -190);
  EXPECT_EQ(island.waterLevelAt({0, 600, -189}), std::nullopt);
  EXPECT_EQ(island.waterLevelAt({0, 600, -217}), -190);
  EXPECT_EQ(island.waterLevelAt({0, 600, -219}), std::nullopt);
  EXPECT_EQ(island.waterLevelAt({0, 0, -100}), -92);
  EXPECT_EQ(island.waterLevelAt({0, 0, -130}), std::nullopt);
  EXPECT_EQ(island.waterLevelAt({-110, 0, -220}), std::nullopt);
  EXPECT_EQ(island.waterLevelAt({-110, 0, -230}), -226);

  const ResolvedWorldSnapshot flooded = load(load(islandFile(R"("seepage": 4096,)")).toJson());
  EXPECT_EQ(flooded.waterLevelAt({0, 600, -240}), -190);
  EXPECT_EQ(flooded.waterLevelAt({-110, 0, -230}), -190);
  EXPECT_EQ(flooded.fingerprint(), island.fingerprint());
}

TEST(Water, FollowsTheGroundThroughAFrameAndFillsAStratumWithNone) {
  const ResolvedWorldSnapshot scaled =
      load(worldFile(R"({"water_level": 0.5, "ops": [{"op": "vertical_scale", "scale": 2,
      "ops": [{"op": "heightfield", "ops": [{"op": "structural_height", "base": -200, "elevation_range": 0, "detail": 0}]}]}]})"));
  EXPECT_TRUE(scaled.waterLevelAt({99, 0, -199}));
  EXPECT_FALSE(scaled.waterLevelAt({99, 0, -230}));
  EXPECT_TRUE(archetypeWorld("underwater").snapshot().waterLevelAt({99, 0, -250}));
}

TEST(Water, ARiverOnlyDescendsStaysBetweenItsBanksAndReachesTheSea) {
  const World world(load(islandFile()));
  double above = 0;
  for (double x = 70; x < 400; x += 5) {
    std::optional<double> level;
    bool wasWet = false;
    for (double y = -60; y < 80; y += 0.5) {
      const Vec3d bed = world.firstSolidAlongSegment({x, y, -60}, {x, y, -250}, 0.25).value();
      const std::optional<double> here = world.snapshot().waterLevelAt(bed + Vec3d{0, 0, 0.25});
      if (here.has_value() != wasWet && y > -60) {
        EXPECT_LT(here.value_or(level.value_or(0)) - bed.z, 2)
            << "its edge is in the air at " << describe(bed);
      }
      wasWet = here.has_value();
      level = here ? here : level;
    }
    ASSERT_TRUE(level) << x;
    EXPECT_LE(*level, above + 0.01) << x;
    above = *level;
  }
  EXPECT_EQ(above, -190);
  EXPECT_THAT(refusalOf(islandFile("", "[70, 0, -150], [160, 40], [260, -20, -140]")),
              HasSubstr("uphill to points[2]"));
}

TEST(Water, ItsMeshesCoverAllOpenWaterAtItsLevelAndNoDryCave) {
  const World world(load(islandFile()));
  const ResolvedWorldSnapshot& island = world.snapshot();
  std::set<double> levels;
  for (const Vec3d& column : pointsIn({{-21.3, -30.7, 0}, {450, 50, 0}}, 9)) {
    const Vec3d bed = world.firstSolidAlongSegment(column, column - Vec3d{0, 0, 250}, 0.5).value();
    const std::optional<double> level = island.waterLevelAt(bed + Vec3d{0, 0, 1});
    for (const int lod : level ? std::vector{0, 2} : std::vector<int>()) {
      std::optional<double> drawn;
      for (const double rise : {-0.5, 0.5}) {
        const TileKey key = tileAt({column.x, column.y, *level + rise}, lod);
        drawn = std::max(drawn, surfaceAt(island.generateWater(key), key, column.x, column.y));
      }
      ASSERT_TRUE(drawn) << describe(bed) << " at level " << lod;
      EXPECT_NEAR(*drawn, *level, 0.5) << describe(bed);
      levels.insert(*level);
    }
  }
  EXPECT_GT(levels.size(), 10U);
  EXPECT_TRUE(levels.contains(-190) && levels.contains(-92));
  EXPECT_EQ(island.generateWater(tileAt({-110, 0, -190}, 0)), WaterMesh());
  EXPECT_NE(island.generateWater(tileAt({-110, 0, -226}, 0)).hash, 0U);
}

TEST(Water, OpenSeaIsOneQuadAndARiverFlowsInsideItsTile) {
  const ResolvedWorldSnapshot island = load(islandFile());
  const WaterMesh sea = island.generateWater(tileAt({900, 900, -190}, 3));
  EXPECT_EQ(sea.indices.size(), 6U);
  EXPECT_EQ(sea.vertices[0].flow, Vec2f());
  EXPECT_EQ(island.generateWater(tileAt({900, 900, -150}, 0)), WaterMesh());
  EXPECT_EQ(island.generateWater({{0, 0, 0}, 99}), WaterMesh());

  std::size_t count = 0;
  for (const TileKey& key : tilesIn({{96, -32, -160}, {192, 64, -64}}, 0)) {
    for (const auto& [position, flow] : island.generateWater(key).vertices) {
      EXPECT_GE(std::min({position.x, position.y, position.z}), 0);
      EXPECT_LE(std::max({position.x, position.y, position.z}), 800);
      EXPECT_GT(flow.x, 1);
      EXPECT_NEAR(std::hypot(flow.x, flow.y), 2, 0.05);
      ++count;
    }
  }
  EXPECT_GT(count, 20U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
