// A client whose world is revised under it.
#include <absl/strings/str_replace.h>

#include "tests/client_sdk/support/served_world.h"

namespace voxelforge::test {
namespace {

using namespace VoxelForgeCore;
using namespace client;
using testing::IsEmpty;
using testing::SizeIs;

std::string smallFileWith(const std::string& from, const std::string& to) {
  return absl::StrReplaceAll(kSmallWorld, {{from, to}});
}

const std::string kReseeded = smallFileWith("\"seed\": 7", "\"seed\": 8");

/// With the first pit.
WorldView dugWorldOf(const std::string& file) {
  std::string error;
  World world(ResolvedWorldSnapshot::FromJson(file, error).value());
  EXPECT_TRUE(applyEntry(world, 1, normalizeRequest(pit(0), error).value(), error));
  return world.view();
}

class Revision : public testing::TestWithParam<Mode> {
 protected:
  void revise(const std::string& file) {
    ASSERT_EQ(served->revise(dugWorldOf(file).snapshot(), ""), absl::OkStatus());
  }

  ClientOptions options() const { return patientOptions(served->grpcAddress(), GetParam()); }

  const TempDir files;
  const std::string data = files.file("data");
  std::unique_ptr<server::Server> served =
      server::Server::start(smallWorld(), {.dataDirectory = data}).value();
};

INSTANTIATE_TEST_SUITE_P(Modes, Revision, testing::Values(Mode::streamed, Mode::local), nameOfMode);

TEST_P(Revision, WhatWasBuiltOrPastedKeepsAMaterialThatIsNowUndiggable) {
  const View view{.viewpointsVoxels = {{0, 0, 900}}, .lodCount = 1};
  World world(smallWorld());
  Game game(options());
  std::string error;
  const auto commit = [&](const EditRequest& edit) {
    ASSERT_EQ(game.dig(edit).outcome, EditOutcome::accepted);
    ASSERT_TRUE(applyEntry(world, world.sequence() + 1, edit, error)) << error;
  };
  commit({.brushes = {{.operation = EditBrush::Operation::addRock,
                       .a = {0, 0, 900},
                       .radius = 4,
                       .material = 4}}});
  const Stamp ball = world.copy({{-6, -6, 894}, {6, 6, 906}}, error).value();
  commit({.action = AddAsset{ball}});
  commit({.brushes = {pasteBrush(ball, {20, 0, 900})}});
  revise(smallFileWith(R"("streaming")",
                       R"("materials": [{"id": 4, "diggable": false}], "streaming")"));

  game.setView(view);
  EXPECT_EQ(game.awaitView(served->head().sequence), hashesOfView(world, view));
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
}

TEST_P(Revision, BringsItsColoursAndItsDefaultView) {
  Game game(options());
  game.look(kCamera);
  game.dig(pit(0));
  game.awaitView(1);
  const std::string file = smallFileWith(
      R"("streaming": {"lod_count": 2,)",
      R"("materials": [{"id": 0, "color": "#010203"}], "streaming": {"lod_count": 1,)");
  revise(file);

  const WorldView expected = dugWorldOf(file);
  EXPECT_EQ(game.awaitView(3), hashesOf(expected, kCamera));
  for (const auto& [key, tile] : game.scene().tiles()) {
    std::string error;
    ASSERT_TRUE(tile.mesh.vertices == expected.generateTile(key, {}, error).value().vertices);
  }
  ASSERT_THAT(game.seen<Revised>(), SizeIs(1));
  const WorldInfo world = game.seen<Revised>().front().world;
  EXPECT_EQ(world.revisedAt, 3U);
  EXPECT_EQ(world.configuration.palette, expected.snapshot().configuration().palette);
  EXPECT_THAT(game.seen<FellBackToStreaming>(), IsEmpty());
}

TEST_P(Revision, IsToldOnceToAClientThatWasAwayAndNeverToOneThatJoinsLater) {
  Game away(options());
  away.look(kCamera);
  away.dig(pit(0));
  away.awaitView(1);
  const std::string address = served->grpcAddress();
  served.reset();
  served = server::Server::start(std::nullopt, {.dataDirectory = data}).value();
  revise(smallFileWith("\"seed\": 7", "\"seed\": 9"));
  revise(kReseeded);
  served.reset();
  served =
      server::Server::start(std::nullopt, {.dataDirectory = data, .grpcAddress = address}).value();

  Game late(options());
  late.look(kCamera);
  const WorldView expected = dugWorldOf(kReseeded);
  EXPECT_EQ(away.awaitView(5), hashesOf(expected, kCamera));
  EXPECT_EQ(late.awaitView(5), hashesOf(expected, kCamera));
  EXPECT_THAT(away.seen<Revised>(), SizeIs(1));
  EXPECT_THAT(away.seen<Reset>(), IsEmpty());
  EXPECT_THAT(late.seen<Revised>(), IsEmpty());
  EXPECT_EQ(late.await<Joined>().world.fingerprint, expected.snapshot().fingerprint());
}

TEST_P(Revision, AViewOfThePastIsToldOfThePastWorld) {
  revise(smallFileWith("Small", "Renamed"));
  ClientOptions past = options();
  past.atSequence = 0;
  Game game(past);
  game.look(kCamera);
  EXPECT_EQ(game.await<Joined>().world.configuration.name, "Renamed");
  EXPECT_EQ(game.await<Revised>().world.configuration.name, "Small");
}

TEST_P(Revision, ASaveIsRevisedOnlyOnRequestAndOnlyOnce) {
  ClientOptions offline = patientOptions("", GetParam());
  offline.offline = {.worldText = kSmallWorld, .saveDirectory = files.file("save")};
  ASSERT_EQ(Game(offline).dig(pit(0)).sequence, 1U);

  offline.offline->worldText = kReseeded;
  EXPECT_THAT(Game(offline).awaitState(ConnectionState::failed).reason,
              IsError(absl::StatusCode::kFailedPrecondition, "other terrain"));
  for (const bool reviseSave : {true, true, false}) {
    offline.offline->reviseSave = reviseSave;
    Game game(offline);
    game.look(kCamera);
    EXPECT_EQ(game.await<Joined>().world.head.sequence, 3U);
    EXPECT_EQ(game.awaitView(3), hashesOf(dugWorldOf(kReseeded), kCamera));
    EXPECT_THAT(game.seen<FellBackToStreaming>(), IsEmpty());
  }
}

}  // namespace
}  // namespace voxelforge::test
