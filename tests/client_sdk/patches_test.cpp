// Tile patches between a real client and a real server, seen and spoiled on their way.
#include <atomic>

#include "tests/client_sdk/support/served_world.h"
#include "tests/client_sdk/support/tampering_proxy.h"
#include "voxelforge/v1/tiles.pb.h"

namespace voxelforge::test {
namespace {

using namespace client;

class Patches : public testing::Test {
 protected:
  /// Joins through a proxy that hands each tile with a patch to `spoil`, and waits for the view.
  Game& join(const std::function<void(v1::Tile&)>& spoil = [](v1::Tile&) {}) {
    const auto tamper = [this, spoil](v1::StreamViewResponse& response) {
      for (v1::TileGroup& group : *response.mutable_groups()) {
        for (v1::Tile& tile : *group.mutable_tiles()) {
          wholeCount += tile.payload().empty() ? 0 : 1;
          largestWholeBytes = std::max(largestWholeBytes.load(), tile.payload().size());
          if (!tile.patch().empty()) {
            ++patchCount;
            spoil(tile);
          }
        }
      }
      return true;
    };
    proxy_.emplace(server.address(), TamperingProxy::only<v1::StreamViewResponse>(tamper));
    options.connection.address = proxy_->address();
    game_.emplace(options).look(kCamera);
    game_->awaitView(0);
    wholeCount = 0;
    return *game_;
  }

  /// Widens one pit a little, and expects the game to show it.
  void digDeeper() {
    VoxelForgeCore::EditRequest edit{.brushes = pit(0).brushes};
    edit.brushes[0].radius += 0.25 * static_cast<double>(world_.sequence());
    std::string error;
    world_.applyEditTransaction({world_.sequence() + 1, edit.brushes}, {}, error).value();
    ASSERT_EQ(game_->dig(edit).outcome, EditOutcome::accepted);
    EXPECT_EQ(game_->awaitView(world_.sequence()), hashesOf(world_, kCamera));
  }

  void expectWholeTilesAfter(const std::function<void(v1::Tile&)>& spoil) {
    Game& game = join(spoil);
    digDeeper();
    const int spoiledCount = patchCount;
    EXPECT_GT(spoiledCount, 0);
    EXPECT_GT(wholeCount, 0);
    digDeeper();
    digDeeper();
    EXPECT_EQ(patchCount, spoiledCount);
    EXPECT_EQ(game.seen<ConnectionChanged>().size(), 1U);
  }

  ServedWorld server;
  ClientOptions options = server.clientOptions();
  std::atomic<int> patchCount = 0;
  /// Since the view was first complete.
  std::atomic<int> wholeCount = 0;
  std::atomic<std::size_t> largestWholeBytes = 0;

 private:
  VoxelForgeCore::World world_{smallWorld()};
  std::optional<TamperingProxy> proxy_;
  std::optional<Game> game_;
};

TEST_F(Patches, AreAllThatDigsCostByDefault) {
  join();
  for (int count = 0; count < 6; ++count) {
    digDeeper();
  }
  EXPECT_GE(patchCount, 6);
  EXPECT_EQ(wholeCount, 0);
}

TEST_F(Patches, AreNotSentToAClientThatDoesNotAsk) {
  options.acceptPatches = false;
  join();
  digDeeper();
  digDeeper();
  EXPECT_EQ(patchCount, 0);
  EXPECT_GE(wholeCount, 2);
}

TEST_F(Patches, ResumeAfterOneWholeTileOnANewStream) {
  Game& game = join();
  digDeeper();
  server.stop();
  game.awaitState(ConnectionState::reconnecting);
  server.start();
  game.awaitState(ConnectionState::connected);
  patchCount = 0;
  digDeeper();
  EXPECT_EQ(patchCount, 0);
  EXPECT_GT(wholeCount, 0);
  digDeeper();
  EXPECT_GT(patchCount, 0);
}

TEST_F(Patches, BringBackTheTilesOfAViewThatReturns) {
  Game& game = join();
  const TileHashes before = game.scene().hashes();
  game.look({2000, 0, -40});
  game.awaitView(0);
  EXPECT_GT(largestWholeBytes.exchange(0), 1000U);
  game.look(kCamera);
  EXPECT_EQ(game.awaitView(0), before);
  digDeeper();
  // A flat tile is shorter than any patch to it, and so comes whole.
  EXPECT_LT(largestWholeBytes, 100U);
}

/// A patch to a base that the client had dropped would end all patches on the connection.
TEST_F(Patches, GoOnAfterAJourneyLongerThanTheClientRemembers) {
  Game& game = join();
  int stop = 0;
  while (wholeCount < 1500) {
    game.look({++stop * 150.0, 0, -40});
    game.awaitView(0);
  }
  wholeCount = 0;
  while (stop > 0) {
    game.look({--stop * 150.0, 0, -40});
    game.awaitView(0);
  }
  EXPECT_GT(patchCount, 500);
  EXPECT_GT(wholeCount, 100);
  wholeCount = 0;
  digDeeper();
  EXPECT_EQ(wholeCount, 0);
}

TEST_F(Patches, GiveWayToWholeTilesIfOneIsCutShort) {
  expectWholeTilesAfter([](v1::Tile& tile) { tile.mutable_patch()->pop_back(); });
}

TEST_F(Patches, GiveWayToWholeTilesIfOneHasNoBase) {
  expectWholeTilesAfter([](v1::Tile& tile) { tile.mutable_key()->set_x(999); });
}

TEST_F(Patches, GiveWayToWholeTilesIfOneGivesAnotherHash) {
  expectWholeTilesAfter([](v1::Tile& tile) { tile.set_hash(1); });
}

}  // namespace
}  // namespace voxelforge::test
