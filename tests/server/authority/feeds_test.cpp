// The two feeds of the log: answers to a stream of edits, and entries to a watcher.
#include <list>

#include "server/authority/pipeline.h"
#include "server/history/watcher.h"
#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

using PipelineReader = Reader<Pipeline, std::vector<Answer>>;
using WatchReader = Reader<Watcher, WatchMessage>;

class LogFeeds : public testing::Test {
 protected:
  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
  std::shared_ptr<Gate> gate = std::make_shared<Gate>(rig.pool, rig.timeline);
};

TEST_F(LogFeeds, APipelineAnswersInOrderAndOutlivesRefusals) {
  PipelineReader reader(rig, *rig.sequencer, rig.timeline, *gate, Caller::admin());
  for (int index = 0; index < 300; ++index) {
    const std::string id = std::to_string(index);
    if (index % 3 == 1) {
      reader.feed->submit(id, absl::InvalidArgumentError("unreadable"));
    } else {
      reader.feed->submit(id, dig(id));
    }
  }
  reader.feed->close(absl::OkStatus());
  int index = 0;
  std::uint64_t sequence = 0;
  while (const auto answers = reader.next()) {
    for (const auto& [requestId, outcome] : *answers) {
      EXPECT_EQ(requestId, std::to_string(index));
      ASSERT_EQ(outcome.ok(), index++ % 3 != 1);
      EXPECT_TRUE(!outcome.ok() || outcome->entry->sequence == ++sequence);
    }
  }
  EXPECT_EQ(index, 300);
  EXPECT_EQ(reader.finalStatus(), absl::OkStatus());
}

TEST_F(LogFeeds, AFailureEndsAPipelineAfterItsEarlierAnswersWithNothingLaterApplied) {
  PipelineReader reader(rig, *rig.sequencer, rig.timeline, *gate, Caller::admin());
  reader.feed->submit("a", dig("a"));
  waitUntil([&] { return reader.hasMessage(); });
  rig.store.inject(FaultyStore::Fault::commit);
  for (int index = 0; index < 1000; ++index) {
    reader.feed->submit("", dig(""));
  }
  EXPECT_EQ(reader.next().value().size(), 1U);
  EXPECT_TRUE(failed(reader.finalStatus(), Code::kUnavailable, "injected"));
  EXPECT_EQ(rig.edit(dig("next")).value().entry->sequence, 2U);
}

TEST_F(LogFeeds, AWatcherHearsAtOnceThatItHasCaughtUp) {
  WatchReader reader(rig, rig.timeline, rig.timeline.head());
  const WatchMessage first = reader.next().value();
  EXPECT_TRUE(first.caughtUp && first.page.entries().empty());
  const Receipt receipt = rig.edit(dig("a")).value();
  EXPECT_EQ(entriesOf(reader.next().value().page), std::vector{*receipt.entry});
}

TEST_F(LogFeeds, AStalledWatcherResumesFromTheStoreWithoutGaps) {
  WatchReader reader(rig, rig.timeline, 0U);
  waitUntil([&] { return reader.hasMessage(); });
  std::vector<core::LogEntry> written;
  for (int index = 0; index < 60; ++index) {
    written.push_back(*rig.edit(largestEdit("")).value().entry);
  }
  std::vector<core::LogEntry> seen;
  while (seen.size() < written.size()) {
    const WatchMessage message = reader.next().value();
    std::ranges::copy(entriesOf(message.page), std::back_inserter(seen));
    EXPECT_EQ(message.caughtUp, seen.size() == message.head.sequence);
  }
  EXPECT_TRUE(seen == written);
  EXPECT_GT(rig.store.readCount, 0);
}

TEST_F(LogFeeds, WatchersThatWaitForAHungStoreHoldUpNoOtherStream) {
  for (int index = 0; index < 60; ++index) {
    ASSERT_TRUE(rig.edit(largestEdit("")).ok());
  }
  std::list<WatchReader> behind;
  std::unique_lock hung = rig.store.pauseReads();
  for (int index = 0; index < 8; ++index) {
    behind.emplace_back(rig, rig.timeline, 0U);
  }
  waitUntil([&] { return rig.store.readCount >= rig.pool.coreCount(); });

  WatchReader current(rig, rig.timeline, rig.timeline.head());
  ASSERT_TRUE(current.next().value().caughtUp);
  ASSERT_TRUE(rig.edit(dig("meanwhile")).ok());
  EXPECT_EQ(current.next().value().head.sequence, 61U);
  hung.unlock();
  EXPECT_EQ(behind.back().next().value().page.entries().front()->sequence, 1U);
}

TEST_F(LogFeeds, AWatcherResumesFromEveryPlace) {
  for (int index = 0; index < 5; ++index) {
    ASSERT_TRUE(rig.edit(dig("")).ok());
  }
  for (std::uint64_t after = 0; after <= 5; ++after) {
    WatchReader reader(rig, rig.timeline, rig.timeline.cursorAt(after).value());
    EXPECT_EQ(entriesOf(reader.next().value().page), entriesOf(store->read(after, 5).value()));
  }
}

TEST_F(LogFeeds, AWatcherRefusesPlacesThatAreNotInTheLog) {
  const core::LogCursor head = cursorAfter(*rig.edit(dig("a")).value().entry);
  const auto statusFrom = [&](const WatchStart& start) {
    return WatchReader(rig, rig.timeline, start).finalStatus();
  };
  for (const core::LogCursor foreign : {core::logStart(emptyMazeStore()->identity()),
                                        {1, head.chain + 1},
                                        {2, head.chain},
                                        {UINT64_MAX, 0}}) {
    EXPECT_TRUE(failed(statusFrom(foreign), Code::kFailedPrecondition)) << foreign.sequence;
  }
  EXPECT_TRUE(failed(statusFrom(2U), Code::kOutOfRange));
}

TEST_F(LogFeeds, ClosingTheTimelineEndsThem) {
  PipelineReader pipeline(rig, *rig.sequencer, rig.timeline, *gate, Caller::admin());
  WatchReader watcher(rig, rig.timeline, 0U);
  ASSERT_TRUE(watcher.next());
  rig.timeline.close();
  EXPECT_TRUE(failed(pipeline.finalStatus(), Code::kUnavailable));
  EXPECT_TRUE(failed(watcher.finalStatus(), Code::kUnavailable));
}

}  // namespace
}  // namespace voxelforge::server
