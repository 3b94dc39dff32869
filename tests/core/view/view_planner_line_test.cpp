#include "view/view_planner_line.h"

#include <gtest/gtest.h>

namespace VoxelForgeCore::detail {
namespace {

TEST(GroupLine, ItsBoundsFollowTheTilesThatAreLeft) {
  std::vector<HeldTile> held;
  for (const int along : {-2, 0, 1, 3}) {
    held.push_back({.key = {{along, along, along}, 0}});
  }
  GroupLine line(held);
  const auto rangeWithout = [&](const HeldTile& tile) {
    line.show({.update = {.removed = {tile.key}}}, {});
    const VoxelBox bounds = line.bounds().value();
    return std::pair(bounds.low.y, bounds.high.y);
  };
  ASSERT_TRUE(line.bounds());
  EXPECT_EQ(rangeWithout(held[1]), std::pair(-64.0, 128.0));
  EXPECT_EQ(rangeWithout(held[3]), std::pair(-64.0, 64.0));
  EXPECT_EQ(rangeWithout(held[0]), std::pair(32.0, 64.0));
}

}  // namespace
}  // namespace VoxelForgeCore::detail
