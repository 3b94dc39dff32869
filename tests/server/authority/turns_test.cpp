#include "server/authority/turns.h"

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr core::Vec3d kFarAway{900, 900, -100};
/// Too large for even the longest turn.
constexpr double kLargeRadius = 32;

class TurnsTest : public testing::Test {
 protected:
  void add(const std::string& author, core::EditRequest request) {
    turns.add(QueuedEdit({.request = std::move(request), .caller = {.author = author}}));
  }

  /// The request ids of the next batch.
  std::vector<std::string> take() {
    batch = turns.takeBatch(world);
    std::vector<std::string> ids;
    for (const QueuedEdit& edit : batch) {
      ids.push_back(edit.submission.request->requestId);
    }
    return ids;
  }

  core::World world{mazeWorld()};
  std::atomic<int> surveyedCount = 0;
  Turns turns{[this] { ++surveyedCount; }};
  std::vector<QueuedEdit> batch;
};

TEST_F(TurnsTest, ALoneSenderHasLongTurnsAfterItsFirstAndFillsABatchWhereCommitsAreSlow) {
  for (int count = 0; count < 316; ++count) {
    add("flood", dig("", kInMaze, 3));
  }
  EXPECT_EQ(take().size(), 16U);
  EXPECT_EQ(take().size(), 85U);
  for (int count = 0; count < 30; ++count) {
    turns.noteCommit(0.01);
  }
  EXPECT_EQ(take().size(), 215U);
  EXPECT_EQ(turns.size(), 0U);
}

TEST_F(TurnsTest, AnotherSenderWaitsForOneShortTurnAndEachKeepsItsOrder) {
  for (int count = 0; count < 300; ++count) {
    add("flood", dig(std::to_string(count), kInMaze, 3));
  }
  add("player", dig("player's", kInMaze, 3));
  EXPECT_THAT(take(), ElementsAre("0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "player's"));
  EXPECT_EQ(take().front(), "10");
}

TEST_F(TurnsTest, ARollbackThatIsPutOffHoldsBackNoneOfItsSendersOtherSingleCalls) {
  const core::EditRequest rollback{.requestId = "rollback", .action = core::Rollback{{{1, 1}}}};
  add("game", rollback);
  add("player", dig("company"));
  EXPECT_THAT(take(), ElementsAre("rollback"));
  turns.charge(batch, 0.05, 0.05);
  add("game", rollback);
  add("game", dig("later"));
  EXPECT_THAT(take(), ElementsAre("company", "later"));
}

TEST_F(TurnsTest, AnEditThatGoesAloneHoldsNobodyBackAndIsNext) {
  add("first", dig("first"));
  add("moderator", {.requestId = "rollback", .action = core::Rollback{{{1, 1}}}});
  add("last", dig("last"));
  EXPECT_THAT(take(), ElementsAre("first", "last"));
  add("first", dig("again"));
  EXPECT_THAT(take(), ElementsAre("rollback"));
}

TEST_F(TurnsTest, OnlyTheSenderThatTookTheTimeRests) {
  add("flood", dig("slow"));
  add("player", dig("quick"));
  ASSERT_THAT(take(), ElementsAre("slow", "quick"));
  batch[0].spentSeconds = 60;
  turns.charge(batch, 60, 60);
  add("flood", dig("rests"));
  add("player", dig("goes"));
  EXPECT_THAT(take(), ElementsAre("goes"));
  EXPECT_TRUE(turns.firstRestEnd());
}

TEST_F(TurnsTest, OnASlowMachineOnlyASenderThatFilledItsTurnRestsLonger) {
  for (int count = 0; count < 11; ++count) {
    add("flood", dig("flood's", kInMaze, 3));
  }
  for (int count = 0; count < 10; ++count) {
    add("player", dig("player's", kInMaze, 3));
  }
  ASSERT_EQ(take().size(), 20U);
  turns.charge(batch, 0.024, 60);
  add("player", dig("goes"));
  EXPECT_THAT(take(), ElementsAre("goes"));
}

TEST_F(TurnsTest, ALargeEditHoldsBackOnlyItsSenderAndWhatTouchesIt) {
  add("blaster", dig("large", kInMaze, kLargeRadius));
  add("blaster", dig("next", kInMaze, kLargeRadius));
  add("neighbour", dig("near"));
  add("stranger", dig("far", kFarAway));
  EXPECT_THAT(take(), ElementsAre("far"));
  waitUntil([&] { return surveyedCount == 1; });
  EXPECT_THAT(take(), ElementsAre("large"));
  EXPECT_EQ(batch[0].survey->yields(), world.measureYields(batch[0].submission.request->brushes));
  EXPECT_THAT(take(), ElementsAre("near"));
  EXPECT_THAT(take(), IsEmpty());
  waitUntil([&] { return surveyedCount == 2; });
  EXPECT_THAT(take(), ElementsAre("next"));
}

TEST(Surveys, AreUsedOnlyIfNothingHasDisturbedThem) {
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  Timeline timeline(*store, mazeWorld());
  const core::EditRequest surveyed = dig("", kInMaze, 8);
  // A survey of something else, so that it shows when its yields are used.
  const Survey survey(timeline.newest().view, dig("", kInMaze, 12).brushes, [] {});
  waitUntil([&] { return survey.isDone(); });
  const auto usesSurveyAfter = [&](const core::EditRequest& inBatch) {
    const std::unique_ptr<LogBatch> batch = store->beginBatch().value();
    EXPECT_TRUE(timeline.follow(batch->state()).ok());
    Admission admission(*batch, timeline);
    EXPECT_TRUE(admission.admit(inBatch, Caller::admin(), {}).ok());
    return admission.admit(surveyed, Caller::admin(), {}, &survey).value().entry->yields ==
           survey.yields();
  };
  append(*store, {dig("", kFarAway)});
  EXPECT_TRUE(usesSurveyAfter(dig("", kFarAway)));
  EXPECT_FALSE(usesSurveyAfter(dig("")));
  append(*store, {dig("")});
  EXPECT_FALSE(usesSurveyAfter(dig("", kFarAway)));
}

}  // namespace
}  // namespace voxelforge::server
