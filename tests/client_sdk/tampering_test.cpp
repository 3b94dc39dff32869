// A client behind a bad network, or facing a server that is newer than it or wrong.
#include <atomic>

#include "server/area/segment.h"
#include "tests/client_sdk/support/served_world.h"
#include "tests/client_sdk/support/tampering_proxy.h"
#include "voxelforge/v1/area.pb.h"
#include "voxelforge/v1/edits.pb.h"
#include "voxelforge/v1/tiles.pb.h"
#include "voxelforge/v1/world.pb.h"

namespace voxelforge::test {
namespace {

using namespace client;
using Code = absl::StatusCode;

class Tampering : public testing::Test {
 protected:
  /// Joins through a proxy that hands each response of one type to `tamper`.
  template <typename Response>
  Game& join(Mode mode, std::function<bool(Response&)> tamper) {
    proxy_.emplace(server.address(), TamperingProxy::only(std::move(tamper)));
    ClientOptions options = server.clientOptions(mode);
    options.connection.address = proxy_->address();
    game_.emplace(options).look(kCamera);
    return *game_;
  }

  /// Has another client dig, and expects the joined one to show it by streaming.
  void expectFallback(Code code, const char* words) {
    Game(server.clientOptions()).dig(pit(0));
    EXPECT_THAT(game_->await<FellBackToStreaming>().reason, IsError(code, words));
    Game(server.clientOptions()).dig(pit(1));
    EXPECT_EQ(game_->awaitView(2), hashesOf(worldWithPits({0, 1}), kCamera));
    EXPECT_THAT(game_->seen<Reset>(), testing::IsEmpty());
  }

  ServedWorld server;
  std::atomic<int> count = 0;

 private:
  std::optional<TamperingProxy> proxy_;
  std::optional<Game> game_;
};

TEST_F(Tampering, LostAnswersApplyEachEditOnceAndInOrder) {
  // Each stream gets a few answers further than the last.
  Game& game = join<v1::SubmitEditsResponse>(Mode::streamed, [&](auto& answer) {
    return answer.receipt().duplicate() && ++count % 9 != 0;
  });
  constexpr int kEdits = 30;
  std::vector<std::string> ids;
  for (int number = 0; number < kEdits; ++number) {
    ids.push_back(game.client().submit(pit(number)).value());
  }
  for (int number = 0; number < kEdits; ++number) {
    const EditFinished result = game.await<EditFinished>(number + 1);
    EXPECT_EQ(result.requestId, ids[number]);
    EXPECT_EQ(result.sequence, number + 1U);
  }
  EXPECT_EQ(server.head(), kEdits);
}

TEST_F(Tampering, AGroupThatIsCutOffIsNeverShown) {
  Game& game = join<v1::StreamViewResponse>(Mode::streamed, [&](auto& response) {
    const int number = ++count;
    if (number == 1) {
      response.clear_complete();
      v1::TileGroup& part = *response.add_groups();
      part.add_removed()->set_x(999);  // The game would object to this.
      part.set_continued(true);
    }
    return number != 2;
  });
  game.dig(pit(0));
  EXPECT_EQ(game.awaitView(1), hashesOf(worldWithPits({0}), kCamera));
  EXPECT_GT(count, 2);
}

TEST_F(Tampering, ADamagedTileIsNamedAndThenFetchedAgain) {
  Game& game = join<v1::StreamViewResponse>(Mode::streamed, [&](auto& response) {
    for (v1::TileGroup& group : *response.mutable_groups()) {
      for (v1::Tile& tile : *group.mutable_tiles()) {
        if (count == 0 && !tile.payload().empty()) {
          tile.mutable_payload()->pop_back();
        }
      }
    }
    return true;
  });
  EXPECT_THAT(game.awaitState(ConnectionState::reconnecting).reason,
              IsError(Code::kDataLoss, "bad tile ("));
  count = 1;
  EXPECT_EQ(game.awaitView(0), hashesOf(worldWithPits({}), kCamera));
}

TEST_F(Tampering, AServerWithoutCompactTilesSendsPlainOnes) {
  Game& game = join<v1::GetWorldInfoResponse>(Mode::streamed, [](auto& world) {
    world.clear_features();
    world.add_features("something.new");
    return true;
  });
  EXPECT_EQ(game.awaitView(0), hashesOf(worldWithPits({}), kCamera));
}

TEST_F(Tampering, AnAnswerPastFourMebibytesIsTaken) {
  Game& game = join<v1::GetWorldInfoResponse>(Mode::streamed, [](auto& world) {
    world.add_features(std::string(5 << 20, 'x'));
    return true;
  });
  EXPECT_EQ(game.await<Joined>().world.features.back().size(), 5U << 20);
}

TEST_F(Tampering, AMessageThatCannotBeParsedEndsItsStreamWhenTheNextComes) {
  const TamperingProxy proxy(server.address(),
                             TamperingProxy::only<v1::WatchEditsResponse>([&](auto& response) {
                               if (++count == 1) {
                                 response.add_entries()->set_author("\xff");
                               }
                               return true;
                             }));
  const auto watch = connect({proxy.address()})->watchEdits(std::uint64_t{0});
  EXPECT_FALSE(watch->read().has_value());
  Game(server.clientOptions()).dig(pit(0));
  EXPECT_THAT(watch->finish(), IsError(Code::kDataLoss, "malformed"));
}

TEST_F(Tampering, AnUnknownProtocolVersionStopsTheClient) {
  Game& game = join<v1::GetWorldInfoResponse>(Mode::streamed, [](auto& world) {
    world.set_protocol_version(99);
    return true;
  });
  EXPECT_THAT(game.awaitState(ConnectionState::failed).reason,
              IsError(Code::kUnimplemented, "version 99"));
}

TEST_F(Tampering, LocalModeFallsBackOnAnUnknownOp) {
  join<v1::GetSnapshotResponse>(Mode::local, [](auto& snapshot) {
    snapshot.set_json(R"({"schema_version": 1, "seed": 7, "strata": [{"ops": [{"op": "lava"}]}]})");
    return true;
  });
  expectFallback(Code::kUnimplemented, "lava");
}

TEST_F(Tampering, LocalModeFallsBackOnOtherTerrain) {
  join<v1::GetSnapshotResponse>(Mode::local, [](auto& snapshot) {
    snapshot.mutable_identity()->set_fingerprint(1);
    return true;
  });
  expectFallback(Code::kUnimplemented, "fingerprint");
}

TEST_F(Tampering, LocalModeFallsBackOnAServerWithoutAreas) {
  join<v1::GetWorldInfoResponse>(Mode::local, [](auto& world) {
    world.clear_features();
    return true;
  });
  expectFallback(Code::kUnimplemented, "area.watch");
}

TEST_F(Tampering, LocalModeFallsBackOnAnUnknownKindOfCellAndKeepsItsTiles) {
  Game& game = join<v1::WatchAreaResponse>(Mode::local, [](auto& update) {
    for (v1::AreaCell& cell : *update.mutable_appended()) {
      v1::AreaCell::GetReflection()->MutableUnknownFields(&cell)->AddVarint(99, 1);
    }
    return true;
  });
  const std::size_t viewSize = game.awaitView(0).size();
  expectFallback(Code::kUnimplemented, "field 99");
  EXPECT_LE(game.tilesReceived(), viewSize + 16);
}

TEST_F(Tampering, LocalModeFallsBackOnAnUnknownBrushAndDropsItsPredictions) {
  using VoxelForgeCore::EditBrush;
  Game& game = join<v1::WatchAreaResponse>(Mode::local, [](auto& update) {
    const VoxelForgeCore::LoggedBrush unknown{1, 0, {.operation = EditBrush::Operation{99}}};
    for (v1::AreaCell& cell : *update.mutable_appended()) {
      cell.set_segment(std::string(server::encodeSegment({&unknown, 1}).bytes()));
    }
    return true;
  });
  game.client().predict(pit(8)).value();
  game.awaitView(0, 1);
  expectFallback(Code::kUnimplemented, "operation");
}

TEST_F(Tampering, LocalModeFallsBackOnASegmentThatFailsItsHash) {
  Game& game = join<v1::WatchAreaResponse>(Mode::local, [](auto& update) {
    for (v1::AreaCell& cell : *update.mutable_appended()) {
      cell.mutable_segment()->back() ^= 1;
    }
    return true;
  });
  game.awaitView(0);
  expectFallback(Code::kDataLoss, "does not verify");
}

TEST_F(Tampering, LocalModeFallsBackOnATileHashThatDiffers) {
  join<v1::GetTileResponse>(Mode::local, [](auto& response) {
    response.mutable_tile()->set_hash(1);
    return true;
  });
  expectFallback(Code::kDataLoss, "0000000000000001 on the server");
}

TEST_F(Tampering, LocalModeChecksHashesAndTakesNoMeshes) {
  Game& game = join<google::protobuf::Message>(Mode::local, [&](auto& message) {
    EXPECT_EQ(dynamic_cast<v1::StreamViewResponse*>(&message), nullptr);
    if (const auto* response = dynamic_cast<v1::GetTileResponse*>(&message)) {
      EXPECT_EQ(response->tile().payload(), "");
      ++count;
    }
    return true;
  });
  game.pollUntil([&] { return count > 0; });
  game.dig(pit(0));
  game.awaitView(1);
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
}

}  // namespace
}  // namespace voxelforge::test
