#include "server/work/job_queue.h"

#include <gmock/gmock.h>

#include <vector>

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;

/// Two cores, on a clock of its own.
class JobQueueTest : public testing::Test {
 protected:
  void add(const SharePointer& share, int count = 1) {
    for (; count > 0; --count) {
      queue.add(now, {[] {}, share});
    }
  }

  std::vector<JobQueue::Job> takeAll() {
    std::vector<JobQueue::Job> jobs;
    while (std::optional<JobQueue::Job> job = queue.take(kPromptJob, now)) {
      jobs.push_back(*job);
    }
    return jobs;
  }

  /// Runs jobs of a millisecond for a time, and gives how many the flood got. If `modest` is set,
  /// it has a job every 100 ms, which must start at once.
  int flood(const SharePointer& greedy, const SharePointer& modest, int milliseconds) {
    int count = 0;
    add(greedy, 8);
    for (int tick = 0; tick < milliseconds; ++tick) {
      const int modestCount = modest && tick % 100 == 0 ? 1 : 0;
      add(modest, modestCount);
      const std::vector<JobQueue::Job> jobs = takeAll();
      const auto greedyCount = std::ranges::count(jobs, greedy, &JobQueue::Job::share);
      EXPECT_EQ(std::ssize(jobs) - greedyCount, modestCount);
      now += 1ms;
      for (const JobQueue::Job& job : jobs) {
        queue.finish(job, 1ms, now);
      }
      add(greedy, static_cast<int>(greedyCount));
      count += static_cast<int>(greedyCount);
    }
    return count;
  }

  SharePointer player(const std::string& name) { return queue.shareOf(name, true, now); }

  JobQueue queue{2};
  JobQueue::Time now{1h};
};

TEST_F(JobQueueTest, OneCallerAloneKeepsEveryCoreBusy) {
  EXPECT_EQ(flood(player("greedy"), nullptr, 5000), 10'000);
  EXPECT_EQ(queue.backlog(), 8U);
  EXPECT_EQ(queue.takeAll().size(), 8U);
}

TEST_F(JobQueueTest, AFloodAmongOthersGetsItsBurstAndThenHalfACore) {
  EXPECT_NEAR(flood(player("greedy"), player("modest"), 5000), JobQueue::kBurst.count() + 2500, 10);
}

TEST_F(JobQueueTest, AnUnlimitedShareNeverRests) {
  EXPECT_EQ(flood(queue.shareOf("admin", false, now), player("modest"), 5000), 10'000);
}

TEST_F(JobQueueTest, ThePatientJobsOfAShareInDebtBecomeBulk) {
  const SharePointer greedy = player("greedy");
  add(player("modest"));
  add(greedy);
  const JobQueue::Job first = takeAll().at(1);
  for (int count = 0; count < 5; ++count) {
    queue.add(now, {[] {}, greedy, kPromptJob, /*isPatient=*/true});
  }
  queue.add(now + 1ms, {[] {}, greedy});
  EXPECT_TRUE(takeAll().empty());
  queue.finish(first, JobQueue::kBurst + 50ms, now);
  const std::vector<JobQueue::Job> prompt = takeAll();
  ASSERT_EQ(prompt.size(), 1U);
  EXPECT_FALSE(prompt.front().isPatient);
  EXPECT_TRUE(queue.take(kBulkJob, now));
  EXPECT_EQ(queue.backlog(), 4U);
}

TEST_F(JobQueueTest, BriefJobsUseEveryCoreInCompanyUntilHalfOfTheBurstIsSpent) {
  const SharePointer joiner = player("joiner");
  add(player("modest"));
  takeAll();
  add(joiner, 2);
  for (int count = 0; count < 5; ++count) {
    queue.add(now + 1ms, {.run = [] {}, .share = joiner, .isPatient = true, .isBrief = true});
  }
  const std::vector<JobQueue::Job> first = takeAll();
  ASSERT_EQ(first.size(), 2U);
  EXPECT_FALSE(first[0].isBrief);
  EXPECT_TRUE(first[1].isBrief);

  queue.finish(first[0], 1ms, now);
  const std::vector<JobQueue::Job> second = takeAll();
  ASSERT_EQ(second.size(), 1U);
  EXPECT_FALSE(second[0].isBrief);

  queue.charge(*joiner, JobQueue::kBurst * 3 / 4, now);
  queue.finish(first[1], 1ms, now);
  EXPECT_TRUE(takeAll().empty());
  EXPECT_TRUE(queue.take(kBulkJob, now));
  EXPECT_FALSE(queue.take(kBulkJob, now));
}

TEST_F(JobQueueTest, ARestEndsAtTheTimeGivenAndWithTheMostUrgentJob) {
  const SharePointer greedy = player("greedy");
  add(player("modest"));
  add(greedy);
  queue.finish(takeAll().at(1), 0ms, now);
  queue.charge(*greedy, 1h, now);

  std::string order;
  queue.add(now + 9ms, {[&] { order += "b"; }, greedy});
  EXPECT_TRUE(takeAll().empty());
  queue.add(now, {[&] { order += "a"; }, greedy});
  EXPECT_TRUE(takeAll().empty());
  EXPECT_LE(queue.nextTime(), now + 3s);
  now = queue.nextTime();
  for (int turn = 0; turn < 2; ++turn) {
    const JobQueue::Job job = queue.take(kPromptJob, now).value();
    job.run();
    queue.finish(job, 0ms, now);
  }
  EXPECT_EQ(order, "ab");
}

TEST_F(JobQueueTest, ForgetsIdleSharesButNotADebt) {
  flood(player("greedy"), player("modest"), 1000);
  queue.takeAll();
  const std::weak_ptr<Share> debtor = player("debtor");
  queue.charge(*debtor.lock(), 1s, now);
  for (int index = 0; index < 1000; ++index) {
    player(std::to_string(index));
  }
  EXPECT_LT(queue.shareCount(), 50U);
  EXPECT_FALSE(debtor.expired());
}

}  // namespace
}  // namespace voxelforge::server
