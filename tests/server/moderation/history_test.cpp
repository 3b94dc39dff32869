// Listing and rolling back, against plain models, on seeded random logs.
#include <random>
#include <set>

#include "server/base/boxes.h"
#include "server/moderation/authors.h"
#include "server/moderation/edit_summary.h"
#include "server/moderation/history_queries.h"
#include "tests/server/support/rig.h"
#include "tests/support/rounds.h"

namespace voxelforge::server {
namespace {

using Sequences = std::vector<std::uint64_t>;
using testing::ElementsAre;
using testing::IsEmpty;

bool contains(const core::SequenceSet& set, std::uint64_t sequence) {
  return std::ranges::any_of(set, [&](const core::SequenceRange& range) {
    return range.first <= sequence && sequence <= range.last;
  });
}

bool matches(const core::EditFilter& filter, const core::LogEntry& entry) {
  const auto isInBox = [&](const core::EditBrush& brush) {
    return core::brushMeets(brush, *filter.box);
  };
  return (filter.authors.empty() || std::ranges::count(filter.authors, entry.request.author) > 0) &&
         (!filter.sinceMicroseconds || entry.timeMicroseconds >= *filter.sinceMicroseconds) &&
         (!filter.untilMicroseconds || entry.timeMicroseconds < *filter.untilMicroseconds) &&
         (!filter.box || std::ranges::any_of(entry.request.brushes, isInBox)) &&
         (filter.sequences.empty() || contains(filter.sequences, entry.sequence));
}

/// The entries that no active later rollback names.
std::set<std::uint64_t> activeIn(const std::vector<core::LogEntry>& log) {
  std::set<std::uint64_t> active;
  core::SequenceSet named;
  for (auto entry = log.rbegin(); entry != log.rend(); ++entry) {
    if (!contains(named, entry->sequence)) {
      active.insert(entry->sequence);
      if (const auto* rollback = core::actionAs<core::Rollback>(entry->request)) {
        named.insert(named.end(), rollback->entries.begin(), rollback->entries.end());
      }
    }
  }
  return active;
}

Sequences listAll(const Timeline& timeline, HistoryQuery query, Order order, std::size_t pageSize) {
  Sequences sequences;
  while (true) {
    const HistoryPage page = listHistory(timeline, query, order, pageSize).value();
    EXPECT_LE(page.page.entries().size(), pageSize);
    for (const SharedEntry& entry : page.page.entries()) {
      sequences.push_back(entry->sequence);
    }
    if (!page.next) {
      return sequences;
    }
    query.after = *page.next;
  }
}

/// Makes edits by a few authors in a cube of `side_` voxels, and filters that choose some of them.
class RandomLog {
 public:
  RandomLog(unsigned seed, unsigned sideVoxels) : random_(seed), sideVoxels_(sideVoxels) {}

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  core::EditRequest edit() {
    core::EditRequest request{.author = author()};
    for (std::uint64_t count = 1 + below(2); count > 0; --count) {
      request.brushes.push_back({.operation = static_cast<core::EditBrush::Operation>(below(4)),
                                 .a = position(),
                                 .radius = 3 + static_cast<double>(below(5)),
                                 .strength = below(2) == 0 ? -12.0F : 12.0F,
                                 .material = static_cast<std::uint8_t>(below(12))});
    }
    std::string error;
    return core::normalizeRequest(request, error).value();
  }

  core::EditFilter filter(const std::vector<core::LogEntry>& log) {
    core::EditFilter filter;
    for (std::uint64_t count = below(3); count > 0; --count) {
      filter.authors.push_back(author());
    }
    for (auto* time : {&filter.sinceMicroseconds, &filter.untilMicroseconds}) {
      if (below(4) == 0) {
        *time = log[below(log.size())].timeMicroseconds;
      }
    }
    if (below(2) == 0) {
      const core::Vec3d corner = position();
      const core::Vec3d other = position();
      filter.box = joined({corner, corner}, {other, other});
    }
    std::vector<core::SequenceRange> ranges(below(2) * below(5));
    for (core::SequenceRange& range : ranges) {
      range.first = 1 + below(log.size());
      range.last = range.first + below(1 + log.size() / 4);
    }
    filter.sequences = core::mergeRanges(ranges);
    return filter;
  }

 private:
  std::string author() { return std::array{"", "ann", "bob", "bob", "cy"}[below(5)]; }

  core::Vec3d position() {
    const auto along = [this] { return static_cast<double>(below(sideVoxels_)); };
    return {64 + along(), 64 + along(), -128 + along()};
  }

  std::mt19937 random_;
  unsigned sideVoxels_;
};

/// Of the tiles that a RandomLog with a side of 32 edits most.
std::vector<std::uint64_t> tileHashes(const core::WorldView& view) {
  return {tileHash(view, {{2, 2, -4}, 0}), tileHash(view, {{1, 2, -4}, 0}),
          tileHash(view, {{1, 1, -2}, 1})};
}

/// A world in which only the active entries were ever made.
core::WorldView withoutTheRolledBack(const std::vector<core::LogEntry>& log) {
  core::World world(mazeWorld());
  for (const std::uint64_t sequence : activeIn(log)) {
    if (const core::EditRequest& request = log[sequence - 1].request; !request.action) {
      std::string error;
      EXPECT_TRUE(core::applyEntry(world, world.sequence() + 1, request, error)) << error;
    }
  }
  return world.view();
}

TEST(History, PagesHoldWhatAScanFindsInEitherOrder) {
  RandomLog random(1, 600);
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  std::vector<core::LogEntry> log;
  // Long enough to outgrow the recent entries, and for a search to list a box.
  while (log.size() < 20'000) {
    std::vector<core::EditRequest> requests(1 + random.below(100));
    std::ranges::generate(requests, [&] { return random.edit(); });
    requests.push_back(
        {.author = "ann", .action = core::Rollback{{{log.size() + 1, log.size() + 1}}}});
    std::ranges::copy(append(*store, requests), std::back_inserter(log));
  }
  const Rig rig(*store);
  std::size_t foundCount = 0;
  for (int round = 0; round < 60; ++round) {
    const HistoryQuery query{random.filter(log), {.atSequence = log.size() - random.below(3000)}};
    Sequences expected;
    for (const core::LogEntry& entry : log) {
      if (entry.sequence <= query.read.atSequence && matches(query.filter, entry)) {
        expected.push_back(entry.sequence);
      }
    }
    foundCount += expected.empty() ? 0 : 1;
    const std::size_t pageSize = 50 + random.below(950);
    ASSERT_EQ(listAll(rig.timeline, query, Order::oldestFirst, pageSize), expected) << round;
    std::ranges::reverse(expected);
    ASSERT_EQ(listAll(rig.timeline, query, Order::newestFirst, pageSize), expected) << round;
  }
  EXPECT_GT(foundCount, 40U);
}

TEST(History, APageReadsOnlyItsOwnEntriesAndStaysSmall) {
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  std::vector<core::EditRequest> requests(100, largestEdit(""));
  requests[3].author = requests[20].author = "rare";
  append(*store, requests);
  Rig rig(*store);
  rig.store.readCount = 0;
  EXPECT_THAT(listAll(rig.timeline, {{.authors = {"rare"}}}, Order::newestFirst, 9),
              ElementsAre(21, 4));
  EXPECT_EQ(rig.store.readCount, 1);
  for (const Order order : {Order::oldestFirst, Order::newestFirst}) {
    EXPECT_LT(listHistory(rig.timeline, {}, order)->page.entries().size(), 15U);
    EXPECT_EQ(listAll(rig.timeline, {}, order, 1000).size(), 100U);
  }
}

TEST(History, RefusesAFilterThatMakesNoSense) {
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  const Rig rig(*store);
  for (const core::EditFilter& filter :
       {core::EditFilter{.box = {{{1, 0, 0}, {0, 1, 1}}}},
        core::EditFilter{.box = {{{NAN, 0, 0}, {}}}},
        core::EditFilter{.authors = std::vector<std::string>(kMaxFilterAuthors + 1)}}) {
    EXPECT_TRUE(failed(listHistory(rig.timeline, {filter}), Code::kInvalidArgument, "filter."));
    EXPECT_TRUE(failed(previewRollback(rig.timeline, {filter}), Code::kInvalidArgument, "filter."));
  }
  EXPECT_THAT(listAll(rig.timeline, {}, Order::newestFirst, 1), IsEmpty());
}

TEST(History, RollingBackAStretchOfTheLogRestoresNoneOfIt) {
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  append(*store, {dig("a"), dig("b"), {.author = "miner", .action = core::Rollback{{{1, 1}}}}});
  const Rig rig(*store);
  const auto chosenBy = [&](const core::EditFilter& filter) {
    return previewRollback(rig.timeline, {filter}).value().entries;
  };
  EXPECT_EQ(chosenBy({.authors = {"miner"}}), (core::SequenceSet{{2, 2}}));
  EXPECT_EQ(chosenBy({.sequences = {{1, 2}}}), (core::SequenceSet{{2, 2}}));
  EXPECT_EQ(chosenBy({.sequences = {{1, 9}}}), (core::SequenceSet{{1, 3}}));
  EXPECT_THAT(listHistory(rig.timeline, {})->rolledBack, ElementsAre(1));
  EXPECT_THAT(listHistory(rig.timeline, {.read = {.atSequence = 2}})->rolledBack, IsEmpty());
}

TEST(History, FindsTheActiveRollbacksThatNameAnEntry) {
  RandomLog random(4, 32);
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  std::vector<core::EditRequest> requests{dig("a"), dig("b"), dig("c")};
  while (requests.size() < 40) {
    const std::uint64_t one = 1 + random.below(requests.size());
    const std::uint64_t other = 1 + random.below(requests.size());
    requests.push_back({.action = core::Rollback{core::mergeRanges({{one, one}, {other, other}})}});
  }
  std::vector<core::LogEntry> log = append(*store, requests);
  const Rig rig(*store);
  for (; !log.empty(); log.pop_back()) {
    for (std::uint64_t named = 1; named <= log.size(); ++named) {
      Sequences expected;
      for (const std::uint64_t sequence : activeIn(log)) {
        const auto* rollback = core::actionAs<core::Rollback>(log[sequence - 1].request);
        if (rollback != nullptr && contains(rollback->entries, named)) {
          expected.push_back(sequence);
        }
      }
      const HistoryQuery query{.read = {.atSequence = log.size()}, .rollbacksOf = named};
      ASSERT_EQ(listAll(rig.timeline, query, Order::oldestFirst, 2), expected) << named;
    }
  }
}

TEST(History, ASummaryIsThatOfAScanOfTheNewestEntries) {
  RandomLog random(2, 4000);
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  std::vector<core::EditRequest> requests(3000);
  std::ranges::generate(requests, [&] { return random.edit(); });
  requests.push_back({.action = core::Rollback{{{2001, 2100}}}});
  const std::vector<core::LogEntry> log = append(*store, requests);
  const Rig rig(*store);

  const EditSummary summary = summarizeEdits(rig.timeline, {.limit = 2501}).value();
  EXPECT_TRUE(summary.more);
  EXPECT_EQ(summary.editCount, 2400U);
  EXPECT_EQ(summary.period.firstMicroseconds, log[500].timeMicroseconds);
  EXPECT_EQ(summary.period.lastMicroseconds, log[2999].timeMicroseconds);
  EXPECT_LE(summary.clusters.size(), kMaxSummaryClusters);
  EXPECT_THAT(summary.brushes, IsEmpty());
  std::uint64_t countOfBob = 0;
  for (const std::uint64_t sequence : activeIn(log)) {
    const core::EditRequest& request = log[sequence - 1].request;
    if (sequence > 500 && !request.action) {
      countOfBob += request.author == "bob" ? 1 : 0;
      ASSERT_TRUE(std::ranges::any_of(summary.clusters, [&](const EditCluster& cluster) {
        return holds(cluster.box, core::brushBounds(request.brushes.back()));
      }));
    }
  }
  EXPECT_EQ(summary.authorCount, 4U);
  EXPECT_EQ(summary.authors.at(0).author, "bob");
  EXPECT_EQ(summary.authors.at(0).editCount, countOfBob);

  EXPECT_EQ(summarizeEdits(rig.timeline, {.rollback = {{3001, 3001}}})->editCount, 100U);
  EXPECT_EQ(summarizeEdits(rig.timeline, {.rollback = {{2001, 2001}}})->editCount, 0U);
  EXPECT_EQ(summarizeEdits(rig.timeline, {.rollback = {{7, 7}}})->brushes, log[6].request.brushes);
  EXPECT_EQ(previewRollback(rig.timeline, {{.sequences = {{3001, 3001}}}})->restoredCount, 100U);
  EXPECT_TRUE(failed(summarizeEdits(rig.timeline, {.limit = kMaxSummaryEntries + 1}),
                     Code::kInvalidArgument, "limit"));
}

TEST(History, ListsTheNamesThatHoldAText) {
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  std::vector<core::EditRequest> requests(600, dig(""));
  for (std::size_t index = 0; index < requests.size(); ++index) {
    requests[index].author = (index % 2 == 0 ? "Ann-" : "bob-") + std::to_string(1000 + index);
  }
  append(*store, requests);
  const Rig rig(*store);
  EXPECT_THAT(listAuthors(rig.timeline, "B-1599", "")->authors, ElementsAre("bob-1599"));
  const AuthorPage first = listAuthors(rig.timeline, "ann", "").value();
  const AuthorPage second = listAuthors(rig.timeline, "ann", first.next.value()).value();
  EXPECT_EQ(first.authors.size() + second.authors.size(), 300U);
  EXPECT_FALSE(second.next);
}

class RandomRollbacks : public testing::TestWithParam<unsigned> {};

TEST_P(RandomRollbacks, LeaveTheWorldAndTheYieldsOfTheActiveEntries) {
  RandomLog random(GetParam(), 32);
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig(*store);
  std::vector<core::LogEntry> log;
  std::map<std::uint64_t, std::vector<std::uint64_t>> hashesAt;
  int changeCount = 0;
  while (hashesAt.size() < 10) {
    for (std::uint64_t count = 1 + random.below(6); count > 0; --count) {
      log.push_back(*rig.edit(random.edit()).value().entry);
    }
    const RollbackPreview preview = previewRollback(rig.timeline, {random.filter(log)}).value();
    if (preview.entries.empty()) {
      continue;
    }
    log.push_back(*rig.edit({.action = core::Rollback{preview.entries}}).value().entry);
    EXPECT_EQ(log.back().yields, preview.yields);
    const core::WorldView view = rig.timeline.newest().view;
    hashesAt[log.size()] = tileHashes(withoutTheRolledBack(log));
    ASSERT_EQ(tileHashes(view), hashesAt[log.size()]) << log.size();
    changeCount += tileHashes(view.at(log.size() - 1)) != hashesAt[log.size()] ? 1 : 0;
  }
  EXPECT_GT(changeCount, 4) << "rollbacks that change nothing prove nothing";

  const std::set<std::uint64_t> active = activeIn(log);
  core::Yields ofLog;
  core::Yields ofActive;
  for (const core::LogEntry& entry : log) {
    core::addYields(ofLog, entry.yields);
    if (active.contains(entry.sequence) && !entry.request.action) {
      core::addYields(ofActive, entry.yields);
    }
  }
  EXPECT_EQ(ofLog, ofActive);

  const Rig restarted(*store);
  for (const auto& [sequence, hashes] : hashesAt) {
    EXPECT_EQ(tileHashes(restarted.timeline.view({.atSequence = sequence}).value()), hashes);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRollbacks, testing::Range(1U, 1U + test::rounds(6)));

}  // namespace
}  // namespace voxelforge::server
