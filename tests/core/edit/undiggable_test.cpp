// Undiggable rock stays, wherever its material comes from.
#include <gmock/gmock.h>

#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using Operation = EditBrush::Operation;

World worldWith(const std::string& stratum, int undiggable) {
  return World(load(worldFile(
      stratum, 1337,
      R"("materials": [{"id": )" + std::to_string(undiggable) + R"(, "diggable": false}], )")));
}

struct Census {
  int undiggable = 0;
  /// Samples of rock that were dug although undiggable, or left although diggable.
  int wrong = 0;
};

Census digAround(const std::string& stratum, int undiggable, const Vec3d& place, int version) {
  World world = worldWith(stratum, undiggable);
  const WorldView before = world.view();
  EditBrush dig = sphere(Operation::carve, place, 40);
  dig.version = static_cast<std::uint8_t>(version);
  EditBrush paint = dig;
  paint.operation = Operation::paint;
  paint.material = 4;
  edit(world, {paint, dig});
  Random random(1);
  Census census;
  for (int probe = 0; probe < voxelforge::test::rounds(800); ++probe) {
    Vec3d position = randomNear(random, place, 22);
    position.z = std::round(position.z);
    if (before.isSolidAt(position)) {
      const bool mustStay = before.materialAt(position) == undiggable;
      census.undiggable += mustStay ? 1 : 0;
      census.wrong += world.isSolidAt(position) != mustStay ||
                      (mustStay && world.materialAt(position) != undiggable);
    }
  }
  return census;
}

const std::string kOpenSurface = stratumOf("surface_world", R"("open_sky": true, )");
constexpr Vec3d kHillside{-80, 60, -148};

TEST(UndiggableRock, IsKeptAndAllOtherRockIsDug) {
  const std::vector<std::pair<std::string, int>> sources = {
      {kOpenSurface, 0},
      {kOpenSurface, 2},
      {R"({"ops": [{"op": "material_vein"}]})", 0},
      {R"({"ops": [{"op": "constant_rock", "material": 9}]})", 9},
      {R"({"ops": [{"op": "mask", "by": "noise", "frequency": 0.05, "softness": 1, "ops": [
          {"op": "material_vein", "material": 9}]}]})",
       9},
      {R"({"ops": [{"op": "mask", "by": "height", "bottom": 0, "top": 0.421875, "ops": [
          {"op": "constant_rock", "material": 9}]}]})",
       9},
      {R"({"ops": [{"op": "constant_void", "material": 7}, {"op": "group", "join": "union", "ops": [
          {"op": "room_graph"}, {"op": "sdf_fill"}]}]})",
       0}};
  int undiggable = 0;
  for (const auto& [stratum, material] : sources) {
    const Census census = digAround(stratum, material, kHillside, kBrushVersion);
    EXPECT_EQ(census.wrong, 0) << stratum;
    undiggable += census.undiggable;
  }
  EXPECT_GT(undiggable, voxelforge::test::rounds(1600));
  EXPECT_GT(digAround(kOpenSurface, 0, kHillside, 1).wrong, 0);
}

TEST(UndiggableRock, WhatAnOlderBrushDugStaysDugInTilesBakesAndYields) {
  World world = worldWith(kOpenSurface, 0);
  const Vec3d deep = kHillside - Vec3d{0, 0, 30};
  ASSERT_EQ(world.materialAt(deep), 0);
  EditBrush old = sphere(Operation::carve, deep, 4);
  old.version = 1;
  edit(world, {old});
  Random random(2);
  for (int count = 0; count < 60; ++count) {
    const EditBrush dig = sphere(Operation::carve, randomNear(random, deep, 3), 5);
    std::string error;
    for (const Yield& yield : world.measureYields(*quantizeBrushes({&dig, 1}, error))) {
      EXPECT_NE(yield.material, 0);
    }
    edit(world, {dig});
    ASSERT_EQ(surfaceOf(world, tileAt(deep, 0)).hash,
              surfaceOf(world, tileAt(deep, 0), {.reference = true}).hash);
  }
  EXPECT_FALSE(world.isSolidAt(deep));
}

TEST(UndiggableRock, CannotComeFromABrush) {
  World world = worldWith(kOpenSurface, 9);
  for (const Operation operation : {Operation::addRock, Operation::paint}) {
    EditBrush brush = sphere(operation, kHillside, 4);
    brush.material = 9;
    std::string error;
    EXPECT_FALSE(world.applyEditTransaction({1, {brush}}, {}, error));
    EXPECT_THAT(error, ::testing::HasSubstr("is not diggable"));
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
