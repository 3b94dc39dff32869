#include "server/audience.h"

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

struct Listener final : SerialTask {
  using SerialTask::SerialTask;
  void run() override { ++runCount; }

  std::atomic<int> runCount = 0;
};

class AudienceTest : public testing::Test {
 protected:
  std::shared_ptr<Listener> listener(Interest interest) {
    auto task = std::make_shared<Listener>(rig.pool);
    rig.audience->add(task, interest);
    return task;
  }

  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST_F(AudienceTest, AnEditWakesAllWhoCareAndClosingWakesTheRest) {
  const auto bystander = listener(Interest::closing);
  std::vector<std::shared_ptr<Listener>> others;
  for (int count = 0; count < 2 * Rounds::kBurst; ++count) {
    others.push_back(listener(Interest::log));
    others.push_back(listener(Interest::terrain));
  }
  ASSERT_TRUE(rig.edit(dig("a")).ok());
  for (const auto& other : others) {
    waitUntil([&] { return other->runCount == 1; });
  }
  EXPECT_EQ(bystander->runCount, 0);
  rig.timeline.close();
  waitUntil([&] { return bystander->runCount > 0; });
}

// These tasks are in no round, so only their seats can wake them.
TEST_F(AudienceTest, AnEditWakesTheSeatsNearIt) {
  const auto near = std::make_shared<Listener>(rig.pool);
  const auto gone = std::make_shared<Listener>(rig.pool);
  {
    Audience::Seat nearSeat(*rig.audience, near);
    Audience::Seat goneSeat(*rig.audience, gone);
    const std::vector<core::Vec3d> places{
        {9000, 0, 0}, {kInMaze.x - Audience::kNearVoxels, kInMaze.y, kInMaze.z}};
    nearSeat.moveTo(places);
    goneSeat.moveTo(places);
    goneSeat.moveTo({places.data(), 1});
    EXPECT_EQ(rig.audience->seatCount(), 2);
    for (int count = 0; count < 2; ++count) {
      const int before = near->runCount;
      ASSERT_TRUE(rig.edit(dig(std::to_string(count))).ok());
      waitUntil([&] { return near->runCount > before; });
    }
  }
  EXPECT_EQ(gone->runCount, 0);
  EXPECT_EQ(rig.audience->seatCount(), 0);
}

}  // namespace
}  // namespace voxelforge::server
