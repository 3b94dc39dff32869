// What every store must do.
#include <thread>

#include "server/log/sqlite_store.h"
#include "tests/server/support/rig.h"
#include "tests/support/gallery.h"
#include "tests/support/temp_dir.h"

namespace voxelforge::server {
namespace {

class StoreConformance : public testing::TestWithParam<std::string> {
 protected:
  std::vector<core::LogEntry> read(std::uint64_t after, std::uint64_t last) {
    return entriesOf(store->read(after, last).value());
  }

  test::TempDir directory;
  std::unique_ptr<LogStore> store =
      GetParam() == "memory" ? emptyMazeStore()
                             : openSqliteStore(directory.file("log"), mazeWorld(), ~0ULL).value();
};

INSTANTIATE_TEST_SUITE_P(Stores, StoreConformance, testing::Values("memory", "sqlite"),
                         [](const auto& store) { return store.param; });

TEST_P(StoreConformance, StartsEmpty) {
  EXPECT_EQ(store->lastSequence().value(), 0U);
  EXPECT_EQ(store->beginBatch().value()->head(), core::logStart(store->identity()));
  EXPECT_TRUE(read(0, 0).empty());
}

TEST_P(StoreConformance, GivesBackEveryFieldExactly) {
  using Brush = core::EditBrush;
  core::EditRequest request{
      "'); DROP TABLE entries; --",
      "a\nb \xc3\xa9",
      "{\"ore\": 1}",
      core::EditKind::automatic,
      {{Brush::Shape::capsule,
        Brush::Operation::densityOffset,
        {-3'999'000.004, 3'999'000, -0.5},
        {-3'999'010, 3'999'001.25, 7},
        2.5,
        -1024,
        0.75},
       {Brush::Shape::roundedBox, Brush::Operation::addRock, {1, 2, 3}, {4, 5, 6}, 1}}};
  std::string error;
  const auto entries = append(*store, {dig(""), core::normalizeRequest(request, error).value()});
  EXPECT_EQ(read(0, 2), entries);
  EXPECT_EQ(read(1, 2), std::vector{entries[1]});
  EXPECT_EQ(read(0, 1), std::vector{entries[0]});
  EXPECT_EQ(store->beginBatch().value()->head(), cursorAfter(entries[1]));
}

TEST_P(StoreConformance, GivesBackRouteEntriesExactly) {
  const core::Route route{std::string(core::kMaxRouteIdBytes, '\''),
                          {{-3'999'000.25, 2, 3}, {-3'999'010, 5.5, 6}},
                          9.5,
                          {300, 1500, 2000, 400, 100}};
  const auto entries = append(*store, {test::gallery::add(route), test::gallery::remove()});
  EXPECT_EQ(read(0, 2), entries);
}

TEST_P(StoreConformance, ShowsABatchOnlyToItselfUntilItCommits) {
  {
    const std::unique_ptr<LogBatch> batch = store->beginBatch().value();
    const auto entry =
        std::make_shared<core::LogEntry>(core::nextEntry(batch->head(), dig("a"), 1));
    ASSERT_TRUE(batch->append(entry).ok());
    EXPECT_EQ(*batch->find("miner", "a").value(), *entry);
    EXPECT_EQ(store->lastSequence().value(), 0U);
  }
  EXPECT_EQ(store->lastSequence().value(), 0U);
  EXPECT_EQ(store->beginBatch().value()->find("miner", "a").value(), nullptr);
}

TEST_P(StoreConformance, FindsARequestByAuthorAndId) {
  const auto entries = append(*store, {dig(""), dig(""), dig("a"), dig("b")});
  const std::unique_ptr<LogBatch> batch = store->beginBatch().value();
  EXPECT_EQ(*batch->find("miner", "a").value(), entries[2]);
  EXPECT_EQ(batch->find("other", "a").value(), nullptr);
  EXPECT_EQ(batch->find("miner", "A").value(), nullptr);
}

TEST_P(StoreConformance, LimitsAPageByCountAndBySize) {
  append(*store, std::vector(kMaxPageEntries + 1, dig("")));
  append(*store, std::vector(30, largestEdit("")));
  const std::uint64_t last = store->lastSequence().value();
  EXPECT_EQ(read(0, last).size(), kMaxPageEntries);
  EXPECT_EQ(read(last - 30, last).size(), 11U);
}

TEST_P(StoreConformance, NamesAnEntryThatItLacks) {
  append(*store, {dig("a")});
  EXPECT_TRUE(failed(store->read(0, 2), Code::kDataLoss, "sequence 2"));
}

TEST_P(StoreConformance, LetsOneBatchAtATimeExtendTheChain) {
  {
    std::vector<std::jthread> writers;
    for (int writer = 0; writer < 4; ++writer) {
      writers.emplace_back([&] {
        for (int batch = 0; batch < 5; ++batch) {
          append(*store, {dig(""), dig("")});
        }
      });
    }
  }
  core::LogCursor cursor = core::logStart(store->identity());
  for (const core::LogEntry& entry : read(0, 40)) {
    std::string error;
    EXPECT_TRUE(core::verifyEntry(cursor, entry, error)) << error;
    cursor = cursorAfter(entry);
  }
  EXPECT_EQ(cursor.sequence, 40U);
}

}  // namespace
}  // namespace voxelforge::server
