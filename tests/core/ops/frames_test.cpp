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

}  // namespace
}  // namespace VoxelForgeCore::testing
