// Local mode's area as its view moves over edits of every kind, some too many to fetch.
#include <malloc.h>

#include <random>

#include "tests/client_sdk/simulation/cluster.h"
#include "tests/support/rounds.h"

namespace voxelforge::test {
namespace {

using namespace VoxelForgeCore;
using namespace client;
using Operation = EditBrush::Operation;

/// In a level-1 cell of the view from kDeep.
constexpr Vec3d kCrowd{160, 32, -5024};

View viewFrom(const Vec3d& viewpoint, int lodCount = 2) {
  return {.viewpointsVoxels = {viewpoint}, .lodCount = lodCount};
}

EditRequest crowdAt(const Vec3d& place) {
  EditRequest request;
  for (int index = 0; index < 600; ++index) {
    request.brushes.push_back({.a = {place.x + index / 128.0, place.y, place.z}, .radius = 3});
  }
  return server::asSubmitted(request).value();
}

Stamp someHollow() {
  World world(server::mazeWorld());
  std::string error;
  world.applyEditTransaction({1, server::dig("", kDeep).brushes}, {}, error).value();
  return world.copy({{-6, -6, kDeep.z - 6}, {6, 6, kDeep.z + 6}}, error).value();
}

class LocalArea : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty()); }

  void expectServersTiles(const View& view) {
    EXPECT_EQ(game.awaitView(cluster.head()), hashesOfView(cluster.world(), view));
  }

  Cluster cluster{1, {crowdAt(kCrowd), crowdAt(kCrowd)}};
  Game game = cluster.join(Cluster::clientOptions(Mode::local));
};

TEST_F(LocalArea, ATileFromTheServerIsThatOfItsGroupsSequence) {
  game.setView(viewFrom(kDeep));
  game.awaitView(2);
  cluster.network.hold(Traffic::reply);
  cluster.commit({.brushes = {{.a = kDeep, .radius = 3},
                              {.a = {kCrowd.x, kCrowd.y + 8, kCrowd.z}, .radius = 3}}});
  game.pollUntil([&] { return game.shownSequences().back() == 3; });
  // The order for sequence 3 outlasts its connection, and the log moves on meanwhile.
  cluster.network.hold(Traffic::log);
  cluster.commit(server::dig("", {kCrowd.x, kCrowd.y - 8, kCrowd.z}));
  cluster.cut(0);
  cluster.network.release(Traffic::reply);
  EXPECT_EQ(game.awaitView(3), hashesOfView(cluster.world().at(3), viewFrom(kDeep)));
  cluster.network.release(Traffic::log);
  expectServersTiles(viewFrom(kDeep));
}

TEST_F(LocalArea, ADigIsPredictedWhileTheServersTilesAreAwaited) {
  game.setView(viewFrom(kDeep));
  const TileHashes before = game.awaitView(2);
  cluster.network.hold(Traffic::reply);
  cluster.commit(server::dig("", {kCrowd.x, kCrowd.y + 8, kCrowd.z}));
  game.client().predict(server::dig("", kDeep)).value();
  const TileKey near = tileAt(kDeep, 0);
  game.pollUntil([&] { return game.scene().hashes().at(near) != before.at(near); });
}

TEST_F(LocalArea, AnEditThatReachesADenseCellIsNotPredicted) {
  game.setView(viewFrom(kDeep));
  game.awaitView(2);
  const EditRequest near = server::dig("near", kDeep);
  game.client().predict(server::dig("across", {128, kCrowd.y, kCrowd.z})).value();
  game.client().predict(near).value();
  const TileHashes expected =
      hashesOfView(cluster.world().withBrushes(near.brushes), viewFrom(kDeep));
  EXPECT_EQ(game.awaitView(2, 1), expected);
}

TEST_F(LocalArea, ShowsWhatChangedInAPlaceThatItLeftForAMoment) {
  game.setView(viewFrom(kDeep));
  game.awaitView(2);
  cluster.network.hold(Traffic::log);
  const std::size_t requests = cluster.network.carriedCount(Traffic::view);
  game.setView(viewFrom({5000, 0, kDeep.z}));
  server::waitUntil([&] { return cluster.network.carriedCount(Traffic::view) > requests; });
  game.setView(viewFrom(kDeep));
  game.awaitView(2);
  cluster.commit(server::dig("", kDeep));
  cluster.network.release(Traffic::log);
  expectServersTiles(viewFrom(kDeep));
}

TEST_F(LocalArea, PredictsAPasteOfAStampThatNoCellNames) {
  const Stamp stamp = someHollow();
  cluster.commit({.action = AddAsset{stamp}});
  game.setView(viewFrom(kDeep, 1));
  const TileHashes before = game.awaitView(3);
  const EditRequest paste = server::asSubmitted({.brushes = {pasteBrush(stamp, kDeep)}}).value();
  const TileHashes pasted =
      hashesOfView(cluster.world().withBrushes(paste.brushes), viewFrom(kDeep, 1));
  ASSERT_NE(pasted, before);
  game.client().predict(paste).value();
  game.pollUntil([&] { return game.isComplete(3, 1) && game.scene().hashes() == pasted; });
}

TEST_F(LocalArea, KeepsItsViewWhenALargerOneIsRefused) {
  ClientOptions options = Cluster::clientOptions(Mode::local);
  options.maxLocalViewTiles = SIZE_MAX;
  Game greedy = cluster.join(options);
  greedy.setView(viewFrom(kDeep, 1));
  greedy.awaitView(2);
  greedy.client().setView({std::vector(3, kDeep), 9, 8}).value();
  EXPECT_THAT(greedy.await<ViewRefused>().reason,
              IsError(absl::StatusCode::kInvalidArgument, "131072"));
  cluster.commit(server::dig("", kDeep));
  EXPECT_EQ(greedy.awaitView(3), hashesOfView(cluster.world(), viewFrom(kDeep, 1)));
}

TEST(LocalClient, FreesTheBrushesThatItLeaves) {
  constexpr int kPlaces = 12;
  std::vector<EditRequest> edits;
  for (int index = 0; index < 4 * kPlaces; ++index) {
    edits.push_back(crowdAt({index % kPlaces * 400.0 + 16, 16, kDeep.z}));
  }
  Cluster cluster(1, edits);
  ClientOptions options = Cluster::clientOptions(Mode::local);
  options.hashCheckInterval = std::chrono::hours(1);
  const auto bytesOnTour = [&] {
    Game game = cluster.join(options);
    std::vector<std::size_t> bytes;
    for (int place = 0; place < kPlaces; ++place) {
      game.setView(viewFrom({place * 400.0, 0, kDeep.z}, 1));
      game.awaitView(edits.size());
      bytes.push_back(mallinfo2().uordblks);
    }
    return bytes;
  };
  // Another client goes first, so that the server in this process has loaded every place.
  bytesOnTour();
  const std::vector<std::size_t> bytes = bytesOnTour();
  // Each place has 2,400 brushes, so keeping 150 bytes of each would pass this.
  EXPECT_LT(bytes.back(), bytes[2] + 3'000'000);
}

class Wanderings : public testing::TestWithParam<int> {};

/// The view is compared at rest, and Game checks every group on the way.
TEST_P(Wanderings, GiveTheServersTiles) {
  std::mt19937 random(GetParam());
  const auto within = [&](int reach) {
    return static_cast<double>(random() % (2 * reach)) - reach;
  };
  const auto anywhere = [&] { return Vec3d{within(260), within(40), kDeep.z + within(40)}; };
  const Stamp stamp = someHollow();
  Cluster cluster(1, {{.action = AddAsset{stamp}}, crowdAt(kCrowd), crowdAt(kCrowd)});
  cluster.network.setLoss(2, GetParam());
  Game game = cluster.join(Cluster::clientOptions(Mode::local));
  View view = viewFrom(kDeep);
  game.setView(view);
  Vec3d place = kCrowd;
  for (int step = 1; step <= 60; ++step) {
    place = random() % 3 == 0 ? anywhere() : Vec3d{place.x + within(4), place.y, place.z};
    switch (const std::uint64_t entry = 2 + random() % (cluster.head() - 1); random() % 10) {
      case 0:
        cluster.commit({.action = Rollback{{{entry, entry}}}});
        break;
      case 1:
        cluster.commit({.brushes = {pasteBrush(stamp, place)}});
        break;
      case 2:
        cluster.commit(
            {.brushes = {
                 {.operation = Operation::smooth, .a = place, .radius = 5, .strength = 1}}});
        break;
      case 3:  // It is thin enough to split a coarse tile.
        cluster.commit({.brushes = {{.shape = EditBrush::Shape::roundedBox,
                                     .operation = Operation::addRock,
                                     .a = place,
                                     .b = {8, 0.6, 8}}}});
        break;
      case 4:
        cluster.commit({.brushes = {{.operation = Operation::heal, .a = place, .radius = 4}}});
        break;
      case 5:
      case 6:
        view = viewFrom(anywhere(), 1 + static_cast<int>(random() % 3));
        game.setView(view);
        break;
      default:
        cluster.commit(server::dig("", place, 5));
    }
    game.pollOnce();
    if (step % 15 == 0) {
      ASSERT_EQ(game.awaitView(cluster.head()), hashesOfView(cluster.world(), view)) << step;
    }
  }
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
  EXPECT_TRUE(std::ranges::is_sorted(game.shownSequences()));
}

INSTANTIATE_TEST_SUITE_P(Seeded, Wanderings, testing::Range(0, rounds(6)));

}  // namespace
}  // namespace voxelforge::test
