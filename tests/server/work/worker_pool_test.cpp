#include <latch>

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;

TEST(WorkerPool, RunsJobsAsTheirPatienceEnds) {
  std::string order;
  std::latch release(1);
  std::latch done(1);
  WorkerPool pool(1);
  const SharePointer share = pool.shareOf("one at a time", /*isLimited=*/false);
  pool.post(0ms, [&] { release.wait(); }, share);
  pool.post(2h, [&] { done.count_down(); }, share);
  pool.post(1h, [&] { order += "d"; }, share);
  pool.post(1ms, [&] { order += "a"; }, share);
  std::this_thread::sleep_for(2ms);
  pool.post(0ms, [&] { order += "b"; }, share);
  pool.post(0ms, [&] { order += "c"; }, share);
  release.count_down();
  done.wait();
  EXPECT_EQ(order, "abcd");
}

TEST(WorkerPool, NeitherBulkWorkNorOneCallerTakesEveryThread) {
  std::latch release(1);
  std::atomic<int> startedCount = 0;
  WorkerPool pool(1);
  const SharePointer greedy = pool.shareOf("greedy", /*isLimited=*/true);
  const auto block = [&] {
    ++startedCount;
    release.wait();
  };
  for (int count = 0; count < 4; ++count) {
    pool.post(0ms, block, greedy);
    pool.post(0ms, block, nullptr, kBulkJob);
  }
  waitUntil([&] { return startedCount == 2; });
  pool.post(1h, [&] { release.count_down(); }, pool.shareOf("modest", /*isLimited=*/true));
  waitUntil([&] { return startedCount == 8; });
}

TEST(WorkerPool, RunsADelayedJobWhenItIsDueAndDropsOneThatIsNot) {
  const auto runs = std::make_shared<std::atomic<int>>();
  WorkerPool pool(2);
  pool.postAt(SteadyClock::now() + 1h, [runs] { *runs += 10; });
  pool.postAt(SteadyClock::now() + 5ms, [runs] { *runs += 1; });
  waitUntil([&] { return *runs > 0; });
  pool.stop();
  pool.post(0ms, [runs] { *runs += 100; });
  EXPECT_EQ(*runs, 1);
  EXPECT_EQ(runs.use_count(), 1);
}

TEST(SerialTask, NeverOverlapsItselfAndMissesNoWake) {
  struct Follower : SerialTask {
    using SerialTask::SerialTask;
    void run() override {
      EXPECT_FALSE(isRunning.exchange(true));
      seen = wanted.load();
      std::this_thread::yield();
      isRunning = false;
    }
    std::atomic<bool> isRunning = false;
    std::atomic<int> wanted = 0;
    std::atomic<int> seen = 0;
  };
  WorkerPool pool(4);
  const auto task = std::make_shared<Follower>(pool);
  for (int index = 0; index < 5000; ++index) {
    pool.post(0ms, [task] {
      ++task->wanted;
      task->wake();
    });
  }
  waitUntil([&] { return task->seen == 5000; });
}

}  // namespace
}  // namespace voxelforge::server
