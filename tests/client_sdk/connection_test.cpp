#include "voxelforge/client/connection.h"

#include <thread>

#include "tests/client_sdk/support/served_world.h"
#include "voxelforge/client/world_mirror.h"

namespace voxelforge::test {
namespace {

using namespace client;
using namespace VoxelForgeCore;
using Code = absl::StatusCode;

class Connections : public testing::Test {
 protected:
  /// Submits the pits from 0 on in one stream, and expects each to be accepted in turn.
  void digPits(int count) {
    const std::unique_ptr<EditStream> stream = connection->submitEdits();
    std::uint64_t answered = 0;
    {
      const std::jthread writer([&] {
        for (int number = 0; number < count; ++number) {
          EXPECT_TRUE(stream->write(pit(number)));
        }
        stream->closeWrites();
      });
      while (const std::optional<EditAnswer> answer = stream->read()) {
        EXPECT_EQ(answer->receipt.value().cursor.sequence, ++answered);
      }
    }
    EXPECT_EQ(stream->finish(), absl::OkStatus());
    EXPECT_EQ(answered, count);
  }

  ServedWorld server;
  std::unique_ptr<Connection> connection = connect({server.address()});
};

TEST_F(Connections, QueriesAndTilesAgreeWithTheCoreAtEachSequence) {
  digPits(1);
  const Vec3d centre = pit(0).brushes[0].a;
  const std::vector<Vec3d> positions{{centre.x, centre.y, -1}, kCamera, {5, 5, -500}};
  const Vec3d above{centre.x, centre.y, 20};
  const Vec3d below{centre.x, centre.y, -20};
  const TileKey key = tileAt(positions[0], 0);
  std::string error;
  for (const std::uint64_t sequence : {0, 1}) {
    const WorldView world = worldWithPits({0}).at(sequence);
    const ReadOptions read{.atSequence = sequence};
    EXPECT_EQ(connection->densitiesAt(positions, read).value(), world.densitiesAt(positions));
    const std::optional<Vec3d> solid = world.firstSolidAlongSegment(above, below, 0.25);
    EXPECT_EQ(connection->firstSolidAlongSegment(above, below, 0.25, read).value(), solid);
    EXPECT_NEAR(connection->castRay({above, {0, 0, -1}, 40}, read).value().hit.value().position.z,
                solid.value().z, 0.26);

    const TileMesh mesh = world.generateTile(key, {}, error).value();
    const Palette& palette = world.snapshot().configuration().palette;
    EXPECT_TRUE(connection->tile(key, palette, read).value().vertices == mesh.vertices);
    EXPECT_EQ(connection->tileHash(key, read).value().hash, mesh.hash);
  }
  EXPECT_FALSE(connection->castRay({above, {0, 0, 1}, 40}).value().hit.has_value());
  EXPECT_EQ(connection->classifyBox({0, 0, -900}, 1, 32).value(), BoxClassification::allSolid);
  EXPECT_EQ(connection->tileHash(key, {.atSequence = 2}).status().code(), Code::kOutOfRange);
}

TEST_F(Connections, ALongLogIsPipelinedPagedAndMirrored) {
  constexpr int kEdits = 2500;
  digPits(kEdits);
  const WorldInfo world = connection->worldInfo().value();

  WorldMirror paged = WorldMirror::download(*connection, world.identity, 0).value();
  int pages = 0;
  for (HistoryPage page{.next = 0}; page.next; ++pages) {
    page = connection->listEdits({.resume = *page.next}).value();
    for (const LogEntry& entry : page.entries) {
      ASSERT_EQ(paged.apply(entry), absl::OkStatus());
    }
    EXPECT_EQ(paged.apply(page.entries.front()).code(), Code::kDataLoss);
  }
  EXPECT_GT(pages, 1);
  EXPECT_EQ(paged.cursor(), world.head);
  EXPECT_EQ(WorldMirror::download(*connection, world.identity, kEdits).value().cursor(),
            world.head);
}

TEST_F(Connections, AModeratorPreviewsRollsBackListsAndForgets) {
  digPits(3);
  Game moderator(server.clientOptions());
  const RollbackPreview preview = connection->previewRollback({.sequences = {{2, 3}}}).value();
  EXPECT_EQ(preview.count, 2U);
  EXPECT_FALSE(preview.yields.empty());
  EXPECT_EQ(moderator.dig({.action = Rollback{preview.entries}}).yields, preview.yields);

  const WorldIdentity identity = connection->worldInfo().value().identity;
  const TileKey key = tileAt({-56, 0, -1}, 0);
  std::string error;
  EXPECT_EQ(
      WorldMirror::download(*connection, identity, 4)->view().generateSurface(key, {}, error)->hash,
      worldWithPits({0}).generateSurface(key, {}, error)->hash);

  HistoryQuery query{.filter = {.authors = {"miner"}}, .newestFirst = true, .pageSize = 2};
  const HistoryPage page = connection->listEdits(query).value();
  EXPECT_THAT(page.rolledBack, testing::UnorderedElementsAre(2, 3));
  query.resume = page.next.value();
  EXPECT_EQ(connection->listEdits(query).value().entries.at(0).sequence, 1U);

  const Claim claim{"home", {{0, 0, 0}, {9, 9, 9}}, {"builder"}};
  const Ban ban{.author = "miner", .reason = "griefing"};
  moderator.dig({.action = AddClaim{claim}});
  moderator.dig({.action = AddBan{ban}});
  EXPECT_EQ(connection->listClaims().value().claims, std::vector{claim});
  EXPECT_TRUE(connection->listClaims("", VoxelBox{{20, 0, 0}, {30, 9, 9}}).value().claims.empty());
  EXPECT_EQ(connection->listBans().value().bans, std::vector{ban});
  EXPECT_TRUE(connection->listBans("miner").value().bans.empty());
  EXPECT_EQ(connection->forgetAuthor("miner").value(), 4U);
}

TEST_F(Connections, AWatchEndsForAForeignCursorOrAStop) {
  const auto foreign = connection->watchEdits(LogCursor{0, 123});
  EXPECT_FALSE(foreign->read().has_value());
  EXPECT_EQ(foreign->finish().code(), Code::kFailedPrecondition);

  std::stop_source stop;
  const auto watch = connection->watchEdits(std::uint64_t{0}, stop.get_token());
  connection.reset();
  EXPECT_TRUE(watch->read().value().isLast);
  stop.request_stop();
  EXPECT_FALSE(watch->read().has_value());
  EXPECT_EQ(watch->finish().code(), Code::kCancelled);
}

TEST_F(Connections, AStoppedServerIsUnavailableUntilItIsBack) {
  server.stop();
  EXPECT_EQ(connection->worldInfo().status().code(), Code::kUnavailable);
  server.start();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!connection->worldInfo().ok()) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace
}  // namespace voxelforge::test
