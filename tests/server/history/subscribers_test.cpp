#include "server/history/subscribers.h"

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

struct Listener final : SerialTask {
  Listener(Rig& rig, Topic topic)
      : SerialTask(rig.pool), subscription(rig.timeline.subscribers(), topic) {}

  void run() override { ++runCount; }

  Subscription subscription;
  std::atomic<int> runCount = 0;
};

class SubscribersTest : public testing::Test {
 protected:
  std::shared_ptr<Listener> listener(Topic topic) {
    auto task = std::make_shared<Listener>(rig, topic);
    task->subscription.open(*task);
    return task;
  }

  /// Returns once the wakes that come at once have run.
  void edit() {
    ASSERT_TRUE(rig.edit(dig("")).ok());
    waitUntil([&] { return rig.pool.backlog() == 0; });
  }

  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST_F(SubscribersTest, AnEditWakesOnceThoseWhoWaitAndClosingWakesTheRest) {
  const auto bystander = listener(Topic::nothing);
  const auto watcher = listener(Topic::log);
  watcher->subscription.awaitEntryAfter(0);
  edit();
  edit();
  EXPECT_EQ(watcher->runCount, 1);
  watcher->subscription.awaitEntryAfter(1);
  waitUntil([&] { return watcher->runCount == 2; });
  EXPECT_EQ(bystander->runCount, 0);
  rig.timeline.close();
  waitUntil([&] { return bystander->runCount > 0; });
}

TEST_F(SubscribersTest, AmongManyAStreamHearsOfTheFirstEntryAtOnceAndThenOnlyOfNearOnes) {
  // So many that their least interval is over a minute.
  std::vector<std::shared_ptr<Listener>> crowd(30'000);
  std::ranges::generate(crowd, [&] { return listener(Topic::terrain); });
  Listener& near = *crowd[0];
  Listener& gone = *crowd[1];
  const std::vector<core::Vec3d> places{
      {9000, 0, 0}, {kInMaze.x - Subscribers::kNearVoxels, kInMaze.y, kInMaze.z}};
  near.subscription.moveTo(places);
  gone.subscription.moveTo(places);
  gone.subscription.moveTo({places.data(), 1});
  for (int count = 0; count < 3; ++count) {
    near.subscription.awaitEntryAfter(count);
    gone.subscription.awaitEntryAfter(count);
    edit();
  }
  EXPECT_EQ(near.runCount, 3);
  EXPECT_EQ(gone.runCount, 1);
}

}  // namespace
}  // namespace voxelforge::server
