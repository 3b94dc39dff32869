// Whose edits go when, and where they are measured.
#include <latch>
#include <random>

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

constexpr core::Vec3d kFarAway{900, 900, -100};
constexpr double kLargeRadius = 24;

core::EditRequest undo(std::uint64_t sequence) {
  return {.action = core::Rollback{{{sequence, sequence}}}};
}

std::uint64_t sequenceOf(std::future<Outcome> outcome) {
  return outcome.get().value().entry->sequence;
}

class Batching : public testing::Test {
 protected:
  std::future<Outcome> by(const std::string& author, core::EditRequest request) {
    return rig.submit(std::move(request), nullptr, {author, Scopes::all()});
  }

  /// What is submitted until the lock is released waits for the second batch.
  std::unique_lock<std::mutex> holdFirstBatch() {
    const int batchCount = rig.store.batchCount;
    std::unique_lock paused = rig.store.pause();
    by("first", dig("", {-900, 0, 0}));
    waitUntil([&] { return rig.store.batchCount > batchCount; });
    return paused;
  }

  void awaitBacklog(std::size_t count) {
    waitUntil([&] { return rig.pool.backlog() == count; });
  }

  /// Returns once the edit has its place reserved, and one entry is in the log before it. It is not
  /// measured until `bulkRelease`, since all four bulk threads are taken.
  std::future<Outcome> reserve(const core::EditRequest& large) {
    std::atomic<int> startedCount = 0;
    for (Flow flow = 1; flow <= 4; ++flow) {
      rig.pool.post(JobClass::bulk, flow, [&] {
        ++startedCount;
        bulkRelease.wait();
      });
    }
    waitUntil([&] { return startedCount == 4; });
    std::unique_lock paused = holdFirstBatch();
    std::future<Outcome> outcome = by("blaster", large);
    awaitBacklog(4);
    paused.unlock();
    awaitBacklog(5);
    return outcome;
  }

  std::latch bulkRelease{1};
  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST_F(Batching, APlayerWaitsForOneTurnOfAFloodWhichStillFillsItsBatches) {
  std::unique_lock paused = holdFirstBatch();
  const int batchCount = rig.store.batchCount;
  std::vector<std::future<Outcome>> flood;
  for (int index = 0; index < 600; ++index) {
    flood.push_back(by("game", dig("", {index * 20.0, 0, -5000}, 2)));
  }
  std::future<Outcome> player = by("player", dig(""));
  awaitBacklog(0);
  paused.unlock();
  EXPECT_LE(sequenceOf(std::move(player)), 10U);
  std::uint64_t last = 0;
  for (std::future<Outcome>& one : flood) {
    const std::uint64_t sequence = sequenceOf(std::move(one));
    EXPECT_GT(sequence, std::exchange(last, sequence));
  }
  EXPECT_LE(rig.store.batchCount - batchCount, 2);
}

TEST_F(Batching, ALoneAuthorsUndosCostItNothingButTheirOwnBatches) {
  std::unique_lock paused = holdFirstBatch();
  const int batchCount = rig.store.batchCount;
  std::future<Outcome> last = by("ada", undo(1));
  for (int index = 0; index < 200; ++index) {
    last = by("ada", dig("", {index * 20.0, 0, -5000}, 2));
  }
  awaitBacklog(0);
  paused.unlock();
  EXPECT_EQ(sequenceOf(std::move(last)), 202U);
  EXPECT_EQ(rig.store.batchCount - batchCount, 2);
}

TEST_F(Batching, APipelinedTunnelIsMeasuredOnTheWorkersAlone) {
  std::unique_lock paused = holdFirstBatch();
  std::future<Outcome> last;
  for (int index = 0; index < 600; ++index) {
    last = by("ada", dig("", {index * 2.0, 0, -5000}));
  }
  awaitBacklog(0);
  paused.unlock();
  EXPECT_EQ(sequenceOf(std::move(last)), 601U);
  EXPECT_EQ(rig.metrics.editsRemeasured.Value(), 0);
}

TEST_F(Batching, ALargeEditHoldsBackOnlyItsSenderAndWhatReachesIt) {
  std::future<Outcome> large = reserve(dig("", kInMaze, kLargeRadius));
  std::future<Outcome> next = by("blaster", dig("", kFarAway));
  std::future<Outcome> near = by("neighbour", dig(""));
  EXPECT_EQ(sequenceOf(by("stranger", dig("", kFarAway))), 2U);
  bulkRelease.count_down();
  EXPECT_EQ(sequenceOf(std::move(large)), 3U);
  EXPECT_GT(sequenceOf(std::move(next)), 3U);
  EXPECT_GT(sequenceOf(std::move(near)), 3U);
}

TEST_F(Batching, AnUndoSendsALargeEditBackToTheWorkers) {
  ASSERT_EQ(sequenceOf(by("neighbour", dig("", {0, 0, -5000}))), 1U);
  const core::EditRequest blast = dig("", {0, 0, -5000}, kLargeRadius);
  std::future<Outcome> large = reserve(blast);

  // The undo is taken before the measuring starts, and published after it has ended.
  const int batchCount = rig.store.batchCount;
  std::unique_lock paused = rig.store.pause();
  by("neighbour", undo(1));
  waitUntil([&] { return rig.store.batchCount > batchCount; });
  bulkRelease.count_down();
  awaitBacklog(0);
  paused.unlock();
  EXPECT_EQ(large.get().value().entry->yields,
            rig.timeline.newest().view.at(0).measureYields(blast.brushes));
  EXPECT_EQ(rig.metrics.editsRemeasured.Value(), 0);
}

TEST_F(Batching, YieldsAreThoseOfTheLogsOrderHoweverSendersCollide) {
  std::mt19937 random(17);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  std::vector<std::future<Outcome>> outcomes;
  for (int index = 0; index < 300; ++index) {
    core::EditRequest request = dig(std::to_string(between(0, 900)),
                                    {between(0, 400) * 1.0, 0, -5000}, index % 50 == 0 ? 17 : 3);
    if (between(0, 2) == 0) {
      request.brushes[0].operation = core::EditBrush::Operation::addRock;
    }
    if (index % 20 == 19) {
      request = undo(between(1, index / 2));
      rig.store.inject(index % 100 == 99 ? FaultyStore::Fault::commit : FaultyStore::Fault::none);
      outcomes[index - 10].wait();
    }
    outcomes.push_back(by(std::to_string(between(0, 2)), request));
  }
  for (const std::future<Outcome>& outcome : outcomes) {
    outcome.wait();
  }
  const core::WorldView view = rig.timeline.newest().view;
  ASSERT_GT(view.sequence(), 50U);
  for (const core::LogEntry& entry : entriesOf(store->read(0, view.sequence()).value())) {
    if (!entry.request.action) {
      EXPECT_EQ(entry.yields, view.at(entry.sequence - 1).measureYields(entry.request.brushes))
          << entry.sequence;
    }
  }
}

}  // namespace
}  // namespace voxelforge::server
