#include <gtest/gtest.h>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

constexpr Vec3d kCentre{16.2, 15.9, -144.3};
constexpr TileKey kTile{{0, 0, -5}, 0};

World hollowWorld() {
  World world = rockWorld();
  edit(world, {sphere(Operation::carve, kCentre, 12)});
  return world;
}

TEST(ShapeDetail, PassesAFreshMeshAndRejectsAStaleOrCoarseOne) {
  World world = hollowWorld();
  const TileMesh mesh = meshOf(world, kTile);
  const ShapeDetailAudit fresh = world.auditShapeDetail(mesh, 0.1);
  EXPECT_TRUE(fresh.passed);
  EXPECT_EQ(fresh.faithfulShare, 1);
  EXPECT_EQ(fresh.triangleCount, drawIndices(mesh, 0).size() / 3);
  EXPECT_FALSE(world.auditShapeDetail(meshOf(world, tileAt(kCentre, 2)), 0.1).passed);
  EXPECT_FALSE(world.auditShapeDetail({}, 0.25).passed);

  edit(world, {sphere(Operation::carve, kCentre, 13)});
  EXPECT_EQ(world.auditShapeDetail(mesh, 0.1).faithfulShare, 0);
}

TEST(SurfaceFamily, MeasuresASphereAndRejectsSteps) {
  std::string error;
  const SurfaceFamilyAudit audit = hollowWorld().auditSurfaceFamily({&kTile, 1}, error).value();
  EXPECT_TRUE(audit.passed);
  // A zone of a sphere has an area in proportion to its height.
  EXPECT_NEAR(audit.areaSquareMetres, 4 * 3.1416 * 3 * 3, 1);
  EXPECT_NEAR(audit.floorShare, 0.017, 0.005);
  EXPECT_NEAR(audit.slopeShare, 0.233, 0.015);
  EXPECT_NEAR(audit.wallShare, 0.5, 0.015);
  EXPECT_NEAR(audit.ceilingShare, 0.25, 0.015);

  World stepped = rockWorld();
  edit(stepped,
       {{.operation = Operation::densityOffset, .a = kCentre, .radius = 12, .strength = -99}});
  EXPECT_FALSE(stepped.auditSurfaceFamily({&kTile, 1}, error).value().passed);
  EXPECT_FALSE(rockWorld().auditSurfaceFamily({&kTile, 1}, error).value().passed);
  EXPECT_FALSE(stepped.auditSurfaceFamily(std::vector{TileKey{{}, 99}}, error));
}

TEST(CameraLook, MeasuresARoomAndRejectsRockVoidAndAWallInTheFace) {
  const World world = hollowWorld();
  for (const Vec3d& direction : {Vec3d{1, 2, 0}, Vec3d{0, 0, -1}, Vec3d{}}) {
    const CameraLookAudit audit = world.auditCameraLook(kCentre, direction, 64);
    EXPECT_TRUE(audit.passed);
    EXPECT_EQ(audit.hitShare, 1);
    EXPECT_NEAR(audit.nearestVoxels, 12.25, 0.26);
    EXPECT_NEAR(audit.medianVoxels, 12.25, 0.26);
  }
  const Vec3d byTheWall = kCentre + Vec3d{11, 0, 0};
  EXPECT_TRUE(world.auditCameraLook(byTheWall, {-1, 0, 0}, 64).passed);
  EXPECT_FALSE(world.auditCameraLook(byTheWall, {1, 0, 0}, 64).passed);
  EXPECT_FALSE(rockWorld().auditCameraLook(kCentre, {1, 0, 0}, 64).passed);
  EXPECT_FALSE(airWorld().auditCameraLook(kCentre, {1, 0, 0}, 64).passed);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
