#include <gmock/gmock.h>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

std::string warpAroundScale(const std::string& strength, const std::string& scale) {
  return worldFile(R"({"ops": [{"op": "constant_rock"}, {"op": "warp", "strength": )" + strength +
                   R"(, "ops": [{"op": "vertical_scale", "scale": )" + scale +
                   R"(, "ops": [{"op": "room_graph"}, {"op": "sdf_carve"}]}]}]})");
}

TEST(Frames, AWarpCountsForMoreInsideASquashedFrame) {
  EXPECT_EQ(refusalOf(warpAroundScale("32", "0.25")), "accepted");
  EXPECT_THAT(refusalOf(warpAroundScale("33", "0.25")), ::testing::HasSubstr("more than 128"));
  EXPECT_EQ(refusalOf(warpAroundScale("64", "1")), "accepted");
}

/// The warp moves the rooms and not the modifier, which must look for them four times as far up and
/// down as the warp's strength. A block as tall as the stratum meets every room; a point does not.
TEST(Frames, AModifierFindsRoomsThatAWarpHasMovedInASquashedFrame) {
  const auto worldOf = [](const std::string& strength, std::int64_t seed) {
    return World(load(worldFile(R"({"ops": [
        {"op": "warp", "strength": 32, "frequency": 0.002, "ops": [
          {"op": "vertical_scale", "scale": 0.25, "ops": [{"op": "room_graph"}]}]},
        {"op": "vertical_scale", "scale": 0.25, "ops": [
          {"op": "sdf_carve", "blend": 8}, {"op": "floor_bias", "strength": )" +
                                    strength + "}]}]}",
                                seed)));
  };
  std::vector<Vec3d> line;
  for (int step = 0; step < 200; ++step) {
    line.push_back({22, 3, -178 + 0.5 * step});
  }
  int changed = 0;
  for (std::int64_t seed = 0; seed < 16; ++seed) {
    const World world = worldOf("5", seed);
    const std::vector<float> together = world.densitiesAt(line);
    for (std::size_t i = 0; i < line.size(); ++i) {
      ASSERT_EQ(world.densitiesAt({&line[i], 1}).front(), together[i])
          << "seed " << seed << " at " << describe(line[i]);
    }
    changed += together != worldOf("0", seed).densitiesAt(line) ? 1 : 0;
  }
  EXPECT_GT(changed, 8) << "the modifier must act on the line";
}

}  // namespace
}  // namespace VoxelForgeCore::testing
