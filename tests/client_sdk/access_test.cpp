// Tokens, TLS and several addresses, against a real server.
#include <atomic>

#include "server/access/tokens.h"
#include "tests/client_sdk/support/served_world.h"
#include "tests/support/certificate.h"

namespace voxelforge::test {
namespace {

using namespace client;
using namespace VoxelForgeCore;
using namespace std::chrono_literals;
using Code = absl::StatusCode;
using Names = std::vector<std::string>;

const View kNear{.viewpointsVoxels = {{0, 0, 40}}, .lodCount = 1};

/// A server that asks for tokens, and whose clock moves only when the test says.
class Tokens : public testing::Test {
 protected:
  explicit Tokens(const server::Limits& limits = {})
      : server({.secrets = {secret}, .limits = limits, .clock = [this] {
                  return nowSeconds * 1'000'000;
                }}) {}

  std::string token(const std::string& author, const std::string& role, const Names& scopes = {},
                    std::int64_t lifeSeconds = 3600) const {
    return server::issueToken({author, server.worldId(), nowSeconds + lifeSeconds, role, scopes},
                              secret)
        .value();
  }

  std::string minersToken(std::int64_t lifeSeconds = 3600) const {
    return token("miner", "player", {"snapshot", "undo"}, lifeSeconds);
  }

  Game join(const std::string& token, Mode mode = Mode::streamed) const {
    ClientOptions options = server.clientOptions(mode);
    options.connection.token = token;
    return Game(options);
  }

  /// In the year 2033, whatever the client's clock says.
  std::atomic<std::int64_t> nowSeconds = 2'000'000'000;
  const std::string secret = server::makeSecret();
  ServedWorld server;
};

class TokensInBothModes : public Tokens, public testing::WithParamInterface<Mode> {};

TEST_P(TokensInBothModes, RenewalKeepsTheViewAndThePendingEdits) {
  Game game = join(minersToken(1), GetParam());
  game.setView(kNear);
  const std::size_t viewSize = game.awaitView(0).size();
  EXPECT_EQ(game.await<Joined>().world.access.author, "miner");
  EXPECT_LE(game.await<TokenExpiring>().timeLeft, 500ms);

  for (const int number : {7, 8, 9}) {
    game.client().submit(pit(number)).value();
    ASSERT_TRUE(game.client().setToken(minersToken(3600 + number) + "\r\n").ok());
  }
  game.pollUntil([&] { return game.seen<TokenAccepted>().back().access.timeLeft == 3609s; });
  nowSeconds += 10;
  EXPECT_EQ(game.await<EditFinished>(3).sequence, 3U);
  EXPECT_EQ(game.awaitView(3), hashesOfView(worldWithPits({7, 8, 9}), kNear));
  EXPECT_LE(game.tilesReceived(), viewSize + 24);
  EXPECT_EQ(game.seen<ConnectionChanged>().size(), 1U);
  EXPECT_EQ(game.seen<TokenExpiring>().size(), 1U);
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
}

TEST_P(TokensInBothModes, AnExpiredTokenMakesTheClientWaitForAnother) {
  Game game = join(minersToken(), GetParam());
  game.setView(kNear);
  const std::size_t viewSize = game.awaitView(0).size();
  nowSeconds += 7200;
  EXPECT_THAT(game.awaitState(ConnectionState::needsToken).reason,
              IsError(Code::kUnauthenticated, "expired"));
  game.client().submit(pit(8)).value();

  const std::size_t changes = game.seen<ConnectionChanged>().size();
  ASSERT_TRUE(game.client().setToken("not.a.token").ok());
  EXPECT_EQ(game.await<ConnectionChanged>(changes + 1).state, ConnectionState::needsToken);
  EXPECT_EQ(server.head(), 0U);

  ASSERT_TRUE(game.client().setToken(minersToken()).ok());
  EXPECT_EQ(game.awaitView(1), hashesOfView(worldWithPits({8}), kNear));
  EXPECT_LE(game.tilesReceived(), viewSize + 8);
}

TEST_P(TokensInBothModes, ABanFailsTheClientWithItsReason) {
  Game game = join(minersToken(), GetParam());
  game.setView(kNear);
  game.awaitView(0);
  join(token("warden", "admin")).dig({.action = AddBan{{.author = "miner", .reason = "griefing"}}});
  const auto isBan = IsError(Code::kPermissionDenied, "griefing");
  EXPECT_THAT(game.awaitState(ConnectionState::failed).reason, isBan);
  EXPECT_THAT(game.client().submit(pit(0)).status(), isBan);
  EXPECT_THAT(game.client().castRay({}).status(), isBan);
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
  EXPECT_THAT(join(minersToken()).awaitState(ConnectionState::failed).reason, isBan);
}

TEST_P(TokensInBothModes, ATokenWithoutTheViewScopeStillEdits) {
  Game game = join(token("miner", "", {"edit"}), GetParam());
  game.setView(kNear);
  EXPECT_THAT(game.await<ViewRefused>().reason, IsError(Code::kPermissionDenied, "view"));
  EXPECT_EQ(game.dig(pit(0)).sequence, 1U);
}

INSTANTIATE_TEST_SUITE_P(, TokensInBothModes, testing::Values(Mode::streamed, Mode::local),
                         nameOfMode);

TEST_F(Tokens, LocalModeFallsBackWithoutTheSnapshot) {
  Game game = join(token("miner", "player", {"log"}), Mode::local);
  game.setView(kNear);
  EXPECT_THAT(game.await<FellBackToStreaming>().reason,
              IsError(Code::kPermissionDenied, "\"snapshot\""));
  EXPECT_EQ(game.awaitView(0), hashesOfView(worldWithPits({}), kNear));
}

TEST_F(Tokens, LocalModeReadsThePastOnlyAtCursorsThatItWasGiven) {
  Game game = join(minersToken(), Mode::local);
  const auto connection = connect({server.address(), minersToken()});
  game.dig(pit(8));
  const LogCursor given = connection->worldInfo().value().head;
  game.dig(pit(7));
  game.setView(kNear);
  EXPECT_EQ(game.awaitView(2), hashesOfView(worldWithPits({8, 7}), kNear));
  EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());

  const TileKey key = tileAt({-8, 0, -1}, 0);
  std::string error;
  EXPECT_EQ(connection->tileAtCursor(key, given).value().hash,
            worldWithPits({8}).generateSurface(key, {}, error).value().hash);
  EXPECT_THAT(connection->tileAtCursor(key, {1, given.chain + 1}).status(),
              IsError(Code::kFailedPrecondition, ""));
  EXPECT_THAT(
      connect({server.address(), token("miner", "player")})->tileAtCursor(key, given).status(),
      IsError(Code::kPermissionDenied, "past"));
}

TEST_F(Tokens, AViewerHasItsEditsRefusedAndKeepsItsView) {
  Game game = join(token("miner", "viewer", {"snapshot"}), Mode::local);
  game.setView(kNear);
  const TileHashes before = game.awaitView(0);
  EXPECT_THAT(game.dig(pit(8)).reason, IsError(Code::kPermissionDenied, "edit"));
  game.setView({kNear.viewpointsVoxels, 1, 2});
  EXPECT_EQ(game.awaitView(0), before);
  EXPECT_EQ(game.seen<ConnectionChanged>().size(), 1U);
}

TEST_F(Tokens, APlayerWithoutTheLogScopeNoticesARestore) {
  Game game = join(token("miner", "player"));
  server.backUp("backup");
  game.dig(pit(0));
  server.stop();
  server.start("backup");
  EXPECT_THAT(game.await<Reset>().reason, IsError(Code::kFailedPrecondition, "restored"));
}

TEST_F(Tokens, AConnectionTakesAnotherToken) {
  const auto connection = connect({.address = server.address()});
  EXPECT_EQ(connection->worldInfo().status().code(), Code::kUnauthenticated);
  ASSERT_TRUE(connection->setToken(token("miner", "viewer", {}, 90)).ok());
  EXPECT_THAT(connection->setToken("two\nlines"), IsError(Code::kInvalidArgument, "token"));
  const Access access = connection->worldInfo().value().access;
  EXPECT_EQ(access.scopes, (Names{"view"}));
  EXPECT_EQ(access.timeLeft, 90s);
  EXPECT_FALSE(access.limits.empty());
}

TEST_F(Tokens, TheGameServerExampleWorksForAPlayerWhoCannotEdit) {
  const Outcome outcome =
      run({GAME_SERVER_EXAMPLE, server.address(), token("miner", "viewer", {"snapshot", "log"}),
           token("game", "automation")});
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::MatchesRegex("player: sees a hole of radius 6\n"
                                                 "(game server: awarded [0-9]+ voxels[^\n]*\n)+"
                                                 "player: the hole stays\n"
                                                 "player: sees a hole of radius 18\n"
                                                 "game server: refused[^\n]*\n"
                                                 "player: the hole is gone\n"));
  EXPECT_EQ(server.head(), 1U);
}

class FewStreams : public Tokens {
 protected:
  /// A client with a view has two.
  FewStreams() : Tokens({.streamsPerAuthor = 2}) {}
};

TEST_F(FewStreams, AClientPastTheLimitSaysSoAndGetsInLater) {
  std::optional<Game> first = join(minersToken());
  first->setView(kNear);
  first->awaitView(0);
  first->dig(pit(0));
  Game second = join(minersToken());
  second.setView(kNear);
  EXPECT_EQ(second.awaitState(ConnectionState::reconnecting).reason.code(),
            Code::kResourceExhausted);
  second.client().submit(pit(8)).value();
  first.reset();
  EXPECT_EQ(second.awaitView(2), hashesOfView(worldWithPits({0, 8}), kNear));
}

TEST(Tls, TrustsTheGivenCertificateAndNoOther) {
  const Certificate certificate;
  const Certificate another;
  const ServedWorld server({.tls = server::TlsFiles{certificate.path, certificate.keyPath}});
  const auto codeWith = [&](ConnectionOptions options) {
    options.address = server.address();
    return connect(options)->worldInfo().status().code();
  };
  EXPECT_EQ(codeWith({.caFile = certificate.path}), Code::kOk);
  EXPECT_EQ(codeWith({.caFile = another.path}), Code::kUnavailable);
  EXPECT_EQ(codeWith({.tls = true}), Code::kUnavailable);
  EXPECT_EQ(codeWith({}), Code::kUnavailable);

  // Every call gives the fault in the options, streams too.
  const auto connection = connect({.address = server.address(), .caFile = certificate.keyPath});
  const auto isNoCertificate = IsError(Code::kInvalidArgument, "no PEM certificate");
  EXPECT_THAT(connection->worldInfo().status(), isNoCertificate);
  EXPECT_THAT(connection->submitEdits()->finish(), isNoCertificate);

  ClientOptions options = server.clientOptions();
  options.connection.caFile = certificate.path;
  EXPECT_EQ(Game(options).dig(pit(0)).sequence, 1U);
}

TEST(SeveralAddresses, TheFirstThatAnswersIsUsed) {
  ServedWorld down;
  const ServedWorld up;
  down.stop();
  ClientOptions options = up.clientOptions();
  options.connection.address = down.address() + ", " + up.address();
  EXPECT_EQ(Game(options).dig(pit(0)).sequence, 1U);

  const auto connection = connect(options.connection);
  EXPECT_EQ(connection->worldInfo().value().identity.worldId, up.worldId());
  EXPECT_EQ(connection->listEdits({}).value().entries.size(), 1U);
}

}  // namespace
}  // namespace voxelforge::test
