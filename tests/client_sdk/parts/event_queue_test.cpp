#include "event_queue.h"

#include <gtest/gtest.h>

namespace voxelforge::client {
namespace {

TEST(EventQueue, KeepsOnlyTheNewestOfEachState) {
  EventQueue events(1000);
  for (std::uint64_t round = 1; round <= 1000; ++round) {
    events.push(ConnectionChanged{ConnectionState::reconnecting});
    events.push(ViewComplete{round});
    events.push(ConnectionChanged{ConnectionState::connected});
  }
  const std::vector<Event> taken = events.take({}, 10);
  ASSERT_EQ(taken.size(), 2U);
  EXPECT_EQ(std::get<ViewComplete>(taken[0]).sequence, 1000U);
  EXPECT_EQ(std::get<ConnectionChanged>(taken[1]).state, ConnectionState::connected);
}

TEST(EventQueue, AResetDropsTilesButNotEditResults) {
  EventQueue events(0);
  events.push(Joined{});
  events.push(TileGroup{});
  events.push(EditFinished{});
  events.push(ViewComplete{});
  events.push(Reset{});
  EXPECT_TRUE(events.waitForRoom({}));
  const std::vector<Event> taken = events.take({}, 10);
  ASSERT_EQ(taken.size(), 2U);
  EXPECT_TRUE(std::holds_alternative<EditFinished>(taken[0]));
  EXPECT_TRUE(std::holds_alternative<Reset>(taken[1]));
}

}  // namespace
}  // namespace voxelforge::client
