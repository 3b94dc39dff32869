#include "server/healing/healer.h"

#include <random>

#include "server/base/boxes.h"
#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

constexpr std::chrono::microseconds kHealingAge = std::chrono::hours(24);
/// In solid rock. A dig of radius 4 at a cube's centre touches no other cube.
constexpr core::Vec3i kOldCube{0, 0, -150};
constexpr core::Vec3i kNextCube{1, 0, -150};
constexpr core::Vec3i kFarCube{40, 0, -150};

core::Vec3d middleOf(const core::Vec3i& cube) { return healOf(cube).a; }

class HealerTest : public testing::Test {
 protected:
  HealerTest() { rig.emplace(*store); }

  void start() {
    healer = std::make_shared<Healer>(rig->pool, rig->timeline, *rig->sequencer, rig->metrics,
                                      HealingOptions{kHealingAge,
                                                     [this] {
                                                       ++pageCount;
                                                       return now.load();
                                                     },
                                                     std::chrono::microseconds(200)});
    healer->wake();
    settle();
  }

  void restart() {
    rig.reset();
    rig.emplace(*store);
    start();
  }

  /// Each entry gets a later time than the one before.
  SharedEntry edit(const core::EditRequest& request) {
    const SharedEntry entry = rig->edit(request).value().entry;
    waitUntil([&] { return nowMicroseconds() > entry->timeMicroseconds; });
    return entry;
  }
  SharedEntry digIn(const core::Vec3i& cube) { return edit(dig("", middleOf(cube))); }

  /// Waits until the healer has turned enough pages to finish a retry of a short log.
  void settle() {
    waitUntil([&, enough = pageCount + 40] { return pageCount >= enough; });
  }
  void ageTo(const SharedEntry& entry) {
    now = entry->timeMicroseconds + kHealingAge.count();
    settle();
  }
  void passDays(int days) {
    for (int day = 0; day < days; ++day) {
      now = std::max(now.load(), nowMicroseconds()) + kHealingAge.count();
      settle();
    }
  }

  bool isDug(const core::Vec3i& cube) const {
    return rig->timeline.newest().view.densityAt(middleOf(cube)) >= 0;
  }
  std::uint64_t head() const { return rig->timeline.head().sequence; }
  SharedEntry newestEntry() const { return rig->timeline.read(head() - 1, head())->entries()[0]; }

  std::atomic<std::int64_t> now = 0;
  std::atomic<int> pageCount = 0;
  std::unique_ptr<LogStore> store = emptyMazeStore();
  std::shared_ptr<Healer> healer;
  std::optional<Rig> rig;
};

TEST_F(HealerTest, HealsEachCubeOnceItsLastTouchIsOldAndNeverAgain) {
  start();
  const SharedEntry first = digIn(kOldCube);
  const SharedEntry beside = digIn(kNextCube);
  const SharedEntry again = digIn(kOldCube);
  ageTo(first);
  EXPECT_EQ(head(), 3U);
  ageTo(beside);
  EXPECT_TRUE(isDug(kOldCube));
  EXPECT_FALSE(isDug(kNextCube));
  // The neighbour's heal reaches into this cube, and must not count as a touch.
  ageTo(again);
  EXPECT_FALSE(isDug(kOldCube));
  EXPECT_EQ(newestEntry()->request.author, kHealerAuthor);
  EXPECT_EQ(newestEntry()->request.kind, core::EditKind::automatic);
  passDays(3);
  EXPECT_EQ(head(), 5U);
  EXPECT_EQ(rig->metrics.cubesHealed.Value(), 2);
}

TEST_F(HealerTest, LeavesTheGeneratedTilesWhereverTheDigsLay) {
  std::mt19937 random(3);
  const auto near = [&](double centre) { return centre + static_cast<int>(random() % 24) - 12; };
  for (int count = 0; count < 12; ++count) {
    edit(dig("", {near(64), near(64), near(-96)}, 6));
  }
  const auto hashes = [&](const core::WorldView& view) {
    std::vector<std::uint64_t> found;
    for (int corner = 0; corner < 8; ++corner) {
      found.push_back(tileHash(view, {{1 + corner % 2, 1 + corner / 2 % 2, -4 + corner / 4}, 0}));
    }
    return found;
  };
  const core::WorldView dug = rig->timeline.newest().view;
  ASSERT_NE(hashes(dug), hashes(dug.at(0)));
  start();
  passDays(2);
  EXPECT_EQ(hashes(rig->timeline.newest().view), hashes(dug.at(0)));
  EXPECT_EQ(head(), 12U + 8U);
}

TEST_F(HealerTest, ARollbackOfAHealLastsAsLongAsAnyTouch) {
  start();
  ageTo(digIn(kOldCube));
  const SharedEntry rollback = edit({.action = core::Rollback{{{2, 2}}}});
  settle();
  EXPECT_TRUE(isDug(kOldCube));
  ageTo(rollback);
  EXPECT_FALSE(isDug(kOldCube));
  EXPECT_EQ(head(), 4U);
}

TEST_F(HealerTest, ARevisionNeitherTouchesGroundNorLosesIt) {
  const SharedEntry dug = digIn(kOldCube);
  std::string error;
  const core::RevisionPlan plan = core::planRevision(mazeWorld(), mazeWorld(8), "", error).value();
  for (const core::AddAsset& asset : plan.assets) {
    edit({.action = asset});
  }
  edit({.action = plan.revision});
  start();
  ageTo(dug);
  EXPECT_FALSE(isDug(kOldCube));
}

TEST_F(HealerTest, WaitsForAViewerToLeave) {
  Subscription viewer(rig->timeline.subscribers(), Topic::terrain);
  viewer.moveTo(std::vector{middleOf({kOldCube.x - 4, kOldCube.y, kOldCube.z})});
  digIn(kOldCube);
  digIn(kFarCube);
  start();
  passDays(2);
  EXPECT_TRUE(isDug(kOldCube));
  EXPECT_FALSE(isDug(kFarCube));
  EXPECT_GT(rig->metrics.cubesPostponed.Value(), 0);
  viewer.moveTo({});
  passDays(2);
  EXPECT_FALSE(isDug(kOldCube));
  EXPECT_EQ(head(), 4U);
}

TEST_F(HealerTest, WaitsForAClaimToGoThoughTheServerRestarts) {
  digIn(kOldCube);
  const core::Vec3d middle = middleOf(kOldCube);
  edit({.action = core::AddClaim{{"plot", grown({middle, middle}, 1), {"ann"}}}});
  start();
  passDays(1);
  digIn(kFarCube);
  passDays(1);
  ASSERT_FALSE(isDug(kFarCube));
  ASSERT_GT(HealingProgress::parse(newestEntry()->request.metadata).due, 1U);
  restart();
  passDays(1);
  EXPECT_TRUE(isDug(kOldCube));
  edit({.action = core::RemoveClaim{"plot"}});
  passDays(2);
  EXPECT_FALSE(isDug(kOldCube));
  EXPECT_EQ(head(), 6U);
}

TEST_F(HealerTest, WaitsForARouteToGo) {
  digIn(kOldCube);
  const core::Vec3d middle = middleOf(kOldCube);
  edit({.action = core::AddRoute{
            {.id = "way", .waypoints = {middle, {middle.x + 2, middle.y, middle.z}}}}});
  start();
  passDays(2);
  EXPECT_TRUE(isDug(kOldCube));
  edit({.action = core::RemoveRoute{"way"}});
  passDays(2);
  EXPECT_FALSE(isDug(kOldCube));
}

TEST_F(HealerTest, GivesWayToATouchOrAViewerThatComesAfterItsDecision) {
  Subscription viewer(rig->timeline.subscribers(), Topic::terrain);
  start();
  for (const core::Vec3i& cube : {kOldCube, kFarCube}) {
    const SharedEntry old = digIn(cube);
    // This dig holds the sequencer, unpublished, while the healer decides.
    const int batchCount = rig->store.batchCount;
    std::unique_lock paused = rig->store.pause();
    std::future<Outcome> late = rig->submit(dig("", middleOf(kOldCube)));
    waitUntil([&] { return rig->store.batchCount > batchCount; });
    now = old->timeMicroseconds + kHealingAge.count();
    waitUntil([&] { return rig->sequencer->waitingCount() == 2; });
    if (cube == kFarCube) {
      viewer.moveTo(std::vector{middleOf(cube)});
    }
    paused.unlock();
    ASSERT_TRUE(late.get().ok());
    settle();
    EXPECT_TRUE(isDug(cube));
    // So that the next round's healer has only the other cube to decide on.
    edit({.brushes = {healOf(kOldCube)}});
  }
  EXPECT_EQ(rig->metrics.cubesHealed.Value(), 0);
  EXPECT_EQ(rig->metrics.editsRefused.Value(), 2);
}

TEST_F(HealerTest, CountsAnEarlierEntryOfItsOwnBatchAsATouch) {
  const core::WorldView before = rig->timeline.newest().view;
  const std::vector batch{digIn(kOldCube)};
  EXPECT_TRUE(isTouchedAfter(kOldCube, 0, before, batch));
  EXPECT_FALSE(isTouchedAfter(kNextCube, 0, before, batch));
}

TEST_F(HealerTest, HealsOnceWhateverBecameOfAFailedCommit) {
  start();
  for (const FaultyStore::Fault fault :
       {FaultyStore::Fault::commit, FaultyStore::Fault::afterCommit}) {
    const std::uint64_t dug = digIn(kOldCube)->sequence;
    rig->store.inject(fault);
    passDays(3);
    waitUntil([&] { return rig->sequencer->storeStatus().ok(); });
    EXPECT_FALSE(isDug(kOldCube));
    EXPECT_EQ(head(), dug + 1);
    now = 0;
    restart();
  }
}

TEST_F(HealerTest, ResumesFromWhereItsNewestHealSays) {
  // Only a healer that read the log from its start would find the first dig.
  digIn(kOldCube);
  digIn(kNextCube);
  edit({.author = kHealerAuthor, .metadata = "due=1", .brushes = {healOf(kFarCube)}});
  start();
  passDays(1);
  EXPECT_TRUE(isDug(kOldCube));
  EXPECT_FALSE(isDug(kNextCube));

  // A namesake's entry is not believed.
  core::EditRequest namesake = dig("", middleOf(kFarCube));
  namesake.author = kHealerAuthor;
  namesake.metadata = "due=4";
  edit(namesake);
  restart();
  passDays(1);
  EXPECT_FALSE(isDug(kOldCube));
}

TEST_F(HealerTest, AnEntryFromAClockThatRanAheadHoldsNothingUpForLong) {
  digIn(kOldCube);
  start();
  settle();
  now = kHealingAge.count() - 1;
  settle();
  EXPECT_TRUE(isDug(kOldCube));
  ++now;
  settle();
  EXPECT_FALSE(isDug(kOldCube));
}

TEST(HealingProgress, ReadsBackAndIgnoresOtherText) {
  for (const HealingProgress& progress : {HealingProgress{7}, {7, 0, 3}, {7, std::nullopt, 0}}) {
    EXPECT_EQ(HealingProgress::parse(progress.format()), progress);
  }
  for (const char* text : {"", "due", "due=-1", "due=3 retry=x", "=", "due=3 more=1"}) {
    EXPECT_EQ(HealingProgress::parse(text), HealingProgress()) << text;
  }
}

}  // namespace
}  // namespace voxelforge::server
