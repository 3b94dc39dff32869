// The API as a host uses it, through the one public header.
#include <gtest/gtest.h>

#include <future>

#include "VoxelForgeCore/VoxelForgeCore.h"
#include "tests/core/support/scheduler.h"

namespace {

constexpr std::string_view kWorldFile =
    R"({"schema_version": 1, "seed": 7, "streaming": {"lod_count": 2},
        "strata": [{"archetype": "flat_plain"}, {"archetype": "maze"}]})";

VoxelForgeCore::World loadWorld() {
  std::string error;
  return VoxelForgeCore::World(
      VoxelForgeCore::ResolvedWorldSnapshot::FromJson(kWorldFile, error).value());
}

TEST(ApiSamples, LoadCompileAndStream) {
  VoxelForgeCore::testing::TwoThreads hostScheduler;
  std::string error;
  auto snapshot = VoxelForgeCore::ResolvedWorldSnapshot::FromJson(kWorldFile, error);
  ASSERT_TRUE(snapshot) << error;

  VoxelForgeCore::World world(std::move(*snapshot));
  VoxelForgeCore::ShapeBuildRequest build;
  build.minVoxel = {-256, -768, -384};
  build.maxVoxel = {256, -256, 128};
  build.clipMinVoxel = {-57344, -57344, -8192};
  build.clipMaxVoxel = {49152, 49152, 8192};
  build.workerLimit = 8;
  build.includeFarWorld = true;
  ASSERT_TRUE(world.compile(build, hostScheduler, error)) << error;

  const VoxelForgeCore::Vec3d newCameraVoxels{2000, 0, -170};
  const auto entering = world.desiredTiles(newCameraVoxels);
  VoxelForgeCore::TileGenerationOptions options;
  std::size_t pageCoveredTiles = 0;
  ASSERT_TRUE(world.compileTileRegion(entering, 8, hostScheduler, error, &pageCoveredTiles));
  EXPECT_EQ(pageCoveredTiles, entering.size());
  std::size_t vertices = 0;
  for (const auto& key : entering) {
    if (auto mesh = world.generateTile(key, options, error)) {
      vertices += mesh->vertices.size();
    }
  }
  world.retainTileRegions(entering);
  EXPECT_GT(vertices, 10'000U);
}

TEST(ApiSamples, QueriesAndTiles) {
  const VoxelForgeCore::World world = loadWorld();
  EXPECT_LT(world.densityAt({50, 0, -2}), 0);
  EXPECT_FALSE(world.isSolidAt({0, 0, -100}));
  EXPECT_TRUE(world.isSolidAlongSegment({50, 0, 10}, {50, 0, -10}, 0.5));
  EXPECT_EQ(world.classifyBox({0, 0, 64}, 1, 32), VoxelForgeCore::BoxClassification::allAir);

  auto tiles = world.desiredTiles({0, 0, -100});
  world.prioritizeTiles(tiles, {0, 0, -4});
  std::string error;
  VoxelForgeCore::TileGenerationOptions options;
  auto mesh = world.generateTile(tiles.front(), options, error);
  ASSERT_TRUE(mesh) << error;
  EXPECT_GT(mesh->groups.surfaceVertexCount, 0U);
  EXPECT_EQ(mesh->groups.groundTriangleCount + mesh->groups.ceilingTriangleCount,
            mesh->indices.size() / 3);
}

TEST(ApiSamples, DeterministicEdits) {
  VoxelForgeCore::World world = loadWorld();
  const auto currentTiles = world.desiredTiles({0, 0, 0});
  const VoxelForgeCore::TileGenerationOptions options;
  std::string error;
  std::vector<std::future<std::optional<VoxelForgeCore::TileMesh>>> jobs;
  const auto submitHostJob = [&](auto job) { jobs.push_back(std::async(job)); };

  VoxelForgeCore::EditTransaction edit;
  edit.sequence = 12;
  VoxelForgeCore::EditBrush brush;
  brush.shape = VoxelForgeCore::EditBrush::Shape::capsule;
  brush.operation = VoxelForgeCore::EditBrush::Operation::densityOffset;
  brush.a = {0.0, 0.0, 0.0};
  brush.b = {12.0, 0.0, 0.0};
  brush.radius = 3.0;
  brush.strength = -10.0f;
  brush.falloff = 2.0f;
  edit.brushes.push_back(brush);
  const auto affected = world.applyEditTransaction(edit, currentTiles, error);
  ASSERT_TRUE(affected) << error;
  for (const auto& lodTiles : affected->affectedByLod) {
    for (const auto& key : lodTiles) {
      submitHostJob([&, key] {
        std::string tileError;
        return world.generateTile(key, options, tileError);
      });
    }
  }

  EXPECT_EQ(jobs.size(), 8U);
  for (auto& job : jobs) {
    EXPECT_TRUE(job.get());
  }
  EXPECT_TRUE(world.at(0).isSolidAt({6, 0, -2}));
  EXPECT_FALSE(world.isSolidAt({6, 0, -2}));
}

TEST(ApiSamples, ReadAnAssemblyManifest) {
  std::string error;
  const auto planned = VoxelForgeCore::PlanWorldAssembly(
      R"({"family": "world_assembly", "recipe": {"seed": 1, "biomes": [{}]},
          "plan": {"strata": [{"route": {"stops": [[40, 0], [90, 0]]}}]}})",
      error);
  ASSERT_TRUE(planned) << error;
  const std::string payload = planned->toJson();
  auto manifest = VoxelForgeCore::WorldAssemblyManifest::FromJson(payload, error);
  ASSERT_TRUE(manifest && manifest->validate(error)) << error;

  const std::string file = R"({"schema_version": 1, "seed": 7, "world_assembly": )" + payload +
                           R"(, "strata": [{"ops": [{"op": "world_assembly"}]}]})";
  const auto snapshot = VoxelForgeCore::ResolvedWorldSnapshot::FromJson(file, error).value();
  const auto* loaded = snapshot.worldAssembly();
  ASSERT_NE(loaded, nullptr);
  const VoxelForgeCore::Heightfield2D field(*loaded);
  EXPECT_TRUE(AuditHeightfieldRoute(field, VoxelForgeCore::World(snapshot)).passed());
}

}  // namespace
