#include "server/work/rounds.h"

#include <gmock/gmock.h>

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;

struct Idle final : SerialTask {
  using SerialTask::SerialTask;
  void run() override {}
};

class RoundsTest : public testing::Test {
 protected:
  void add(int count) {
    for (; count > 0; --count) {
      rounds.add(tasks.emplace_back(std::make_shared<Idle>(pool)));
    }
  }

  WorkerPool pool{1};
  Rounds rounds{1000};
  Rounds::Tasks tasks;
  Rounds::Tasks due;
  const SteadyClock::time_point start{1h};
};

TEST_F(RoundsTest, AFewLivingTasksAllHaveTheirTurnsAtOnce) {
  add(Rounds::kBurst + 10);
  tasks.erase(tasks.begin() + 5, tasks.begin() + 15);
  rounds.begin();
  EXPECT_EQ(rounds.advance(start, due), std::nullopt);
  EXPECT_EQ(rounds.advance(start + 1s, due), std::nullopt);
  EXPECT_EQ(due, tasks);
}

TEST_F(RoundsTest, ManyTakeTurnsAtTheRateAndEachHasOneAfterTheLastChange) {
  add(500);
  SteadyClock::time_point now = start;
  for (; now < start + 2s; now += 1ms) {
    rounds.begin();
    rounds.advance(now, due);
  }
  EXPECT_NEAR(due.size(), 2000 + Rounds::kBurst, 1);

  due.clear();
  rounds.begin();
  while (const auto next = rounds.advance(now, due)) {
    now = *next;
  }
  std::ranges::sort(due);
  std::ranges::sort(tasks);
  EXPECT_EQ(due, tasks);
  EXPECT_LE(now, start + 2500ms);
}

}  // namespace
}  // namespace voxelforge::server
