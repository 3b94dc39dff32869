// `revise` on a dug world with a height map, on both kinds of store.
#include <absl/strings/str_replace.h>

#include <csignal>
#include <deque>
#include <filesystem>

#include "server/log/sqlite/connection.h"
#include "tests/server/support/postgres_server.h"
#include "tests/support/shore.h"
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr VoxelForgeCore::Vec3d kOnShore{16, 16, -48};
const Words kShoreTiles{"tiles", "--camera", "16,16,-48"};

std::string digLine(const std::string& author, const std::string& place) {
  return R"({"author": ")" + author +
         R"(", "brushes": [{"shape": "sphere", "operation": "carve", "radius": 4, "a": [)" + place +
         "]}]}\n";
}

/// Only the first dig is near the hill that the revision raises.
const std::string kEarlyDigs = digLine("ann", "64, 64, -40") + digLine("bob", "-40, -40, -79");
const std::string kLateDig = digLine("ann", "64, 70, -30");

/// The map with one pixel raised, at about x = 64 and y = 64.
std::string mapWithHill() {
  std::string bytes = shoreMap();
  constexpr std::size_t kPixel = 4 * 16 + 11;
  return bytes.replace(2 * kPixel, 2, 2, static_cast<char>(240));
}

testing::AssertionResult failsWith(const Words& command, const std::string& cause) {
  const Outcome outcome = runVoxelforge(command);
  return testing::AssertionResult(outcome.exitCode == 1 &&
                                  outcome.err.find(cause) != outcome.err.npos)
         << "exit code " << outcome.exitCode << ": " << outcome.err;
}

class Revisions : public testing::Test {
 protected:
  Revisions() {
    writeShore(nextFiles);
    nextFiles.write("maps/slope.r16", mapWithHill());
  }

  /// What a world file gives with some digs, and no revision involved.
  TileHashes tilesOf(const std::string& world, const std::string& digs) const {
    return parseTiles(outputOf(
        kShoreTiles + Words{"--world", world, "--edits", files.write("digs.jsonl", digs)}));
  }

  TempDir files;
  TempDir firstFiles;
  TempDir nextFiles;
  const std::string first = writeShore(firstFiles);
  const std::string next = nextFiles.file("shore.json");
  const Words freePorts{"--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"};
};

class RevisedStore : public Revisions, public testing::WithParamInterface<std::string> {
 protected:
  Words place(const std::string& name) {
    if (GetParam() == "sqlite") {
      return {"--data", files.file(name)};
    }
    return {"--database", (database ? *database : database.emplace()).url(), "--schema", name};
  }

  std::optional<PostgresServer> database;
};

INSTANTIATE_TEST_SUITE_P(Kinds, RevisedStore, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

TEST_P(RevisedStore, HasTheRightTilesAtEverySequenceThroughARestartAndARestore) {
  const TileHashes dug = tilesOf(first, kEarlyDigs);
  const TileHashes revised = tilesOf(next, kEarlyDigs);
  const TileHashes dugAgain = tilesOf(next, kEarlyDigs + kLateDig);
  // Entries 3 and 4 add the map's page and the world file.
  const std::vector<TileHashes> bySequence{
      tilesOf(first, ""), tilesOf(first, digLine("ann", "64, 64, -40")), dug,     dug, dug, revised,
      dugAgain,           tilesOf(first, kEarlyDigs + kLateDig),         dugAgain};
  const auto changedCount = static_cast<std::size_t>(std::ranges::count_if(
      revised, [&](const auto& tile) { return dug.at(tile.first) != tile.second; }));
  ASSERT_GT(changedCount, 0U);

  std::optional<Node> node(Words{"--world", first} + place("live"));
  const std::string address = node->address();
  // Where the store is shared, the revision goes through another node than the players'.
  std::optional<Node> other;
  Node& desk = GetParam() == "postgres" ? other.emplace(place("live")) : *node;
  std::deque<Game> games;
  for (const client::Mode mode : {client::Mode::streamed, client::Mode::local}) {
    games.emplace_back(patientOptions(address, mode)).look(kOnShore);
  }
  const auto expectGamesAt = [&](std::uint64_t sequence) {
    for (Game& game : games) {
      EXPECT_EQ(game.awaitView(sequence), bySequence[sequence]) << sequence;
    }
  };
  desk.call({"edit", "-"}, kEarlyDigs);
  expectGamesAt(2);
  const std::string paid = desk.call({"log"});
  const std::vector received{games[0].tilesReceived(), games[1].tilesReceived()};

  EXPECT_EQ(fieldOf(desk.call({"revise", next, "--reason", "A hill"}), "sequence"),
            (Words{"3", "4", "5"}));
  expectGamesAt(5);
  for (std::size_t index = 0; index < games.size(); ++index) {
    EXPECT_EQ(games[index].tilesReceived() - received[index], changedCount);
    EXPECT_THAT(games[index].seen<client::ConnectionChanged>(), testing::SizeIs(1));
  }
  EXPECT_THAT(desk.call({"log"}), testing::StartsWith(paid));
  desk.call({"edit", "-"}, kLateDig);
  expectGamesAt(6);
  desk.call({"rollback", "--sequence", "5"});
  expectGamesAt(7);

  other.reset();
  node.reset();
  fs::remove_all(firstFiles.file("maps"));
  fs::remove_all(nextFiles.file("maps"));
  node.emplace(place("live"), address);
  node->call({"rollback", "--sequence", "7"});
  expectGamesAt(8);
  for (const Game& game : games) {
    EXPECT_THAT(game.seen<client::Revised>(), testing::SizeIs(3));
    EXPECT_THAT(game.seen<client::Reset>(), IsEmpty());
    EXPECT_THAT(game.seen<client::FellBackToStreaming>(), IsEmpty());
  }

  const std::string backup = files.file("backup.sqlite");
  outputOf(Words{"backup", "--out", backup} + place("live"));
  outputOf(Words{"restore", backup} + place("restored"));
  Node restored(place("restored"));
  for (std::uint64_t sequence = 0; sequence < bySequence.size(); ++sequence) {
    for (const char* mode : {"streamed", "local"}) {
      const Outcome tiles =
          restored.run(kShoreTiles + Words{"--at", std::to_string(sequence), "--mode", mode});
      EXPECT_EQ(parseTiles(tiles.out), bySequence[sequence]) << mode << " at " << sequence;
      EXPECT_THAT(tiles.err, Not(HasSubstr("streaming the tiles instead")));
    }
  }
}

TEST_P(RevisedStore, IsServedWithItsFirstFileOrARevisionsAndNoOther) {
  const auto serve = [&](const Words& more) {
    return Words{"serve"} + freePorts + place("live") + more;
  };
  EXPECT_TRUE(failsWith(serve({}), "give --world"));
  std::optional<Node> node(Words{"--world", first} + place("live"));
  node->address();
  node.reset();
  EXPECT_TRUE(failsWith(serve({"--world", next}), "`voxelforge revise`"));
  node.emplace(place("live")).call({"revise", next});

  const std::string renamed =
      firstFiles.write("renamed.json", absl::StrReplaceAll(kShore, {{"Shore", "Renamed"}}));
  for (const std::string& file : {first, next, renamed}) {
    node.emplace(Words{"--world", file} + place("live"));
    EXPECT_EQ(parseTiles(node->call(kShoreTiles)), tilesOf(next, ""));
    EXPECT_EQ(node->process.errorOutput().find("differs from") != std::string::npos, file != next);
  }
  node->call({"rollback", "--sequence", "3"});
  EXPECT_THAT(node->run({"revise", first}).err, HasSubstr("nothing to revise"));
  node.reset();
  EXPECT_TRUE(failsWith(serve({"--world", first, "--seed", "8"}), "other terrain"));
}

TEST_F(Revisions, ADamagedOrMissingAssetIsReportedByServeAndBackup) {
  Node node({"--world", first, "--data", files.file("data")});
  node.call({"revise", next});
  node.process.signal(SIGTERM);
  node.process.wait();
  const auto lastByteChanged = [](const std::string& column) {
    return column + " = CAST(substr(" + column + ", 1, length(" + column + ") - 1) || 'x' AS BLOB)";
  };
  for (const auto& [sql, cause] : std::map<std::string, std::string>{
           {"UPDATE assets SET " + lastByteChanged("bytes"), "is damaged"},
           {"DELETE FROM assets", "is missing"},
           {"UPDATE entries SET " + lastByteChanged("content") + " WHERE sequence = 1",
            "damaged at sequence 1"}}) {
    const TempDir copy;
    fs::copy(files.file("data"), copy.file("data"));
    ASSERT_EQ(server::sqlite::Connection::open(copy.file("data/world.sqlite"))->executeScript(sql),
              absl::OkStatus());
    const Words data{"--data", copy.file("data")};
    EXPECT_TRUE(failsWith(Words{"serve"} + freePorts + data, cause));
    EXPECT_TRUE(failsWith(Words{"backup", "--out", copy.file("backup")} + data, cause));
  }
}

TEST_F(Revisions, ADryRunListsWhatStandsOnChangedTerrainAndChangesNothing) {
  Node node({"--world", first, "--dev"});
  node.call({"edit", "-"}, kEarlyDigs + digLine("eve", "64, 60, -40") + R"(
      {"rollback": {"entries": [3]}}
      {"claim": {"add": {"id": "hill", "box": [0, 0, -2000, 128, 128, 2000], "authors": ["ann"]}}}
      {"claim": {"add": {"id": "bay", "box": [-60, -60, -90, -20, -20, -60], "authors": ["bob"]}}}
      {"route": {"add": {"id": "over", "waypoints": [[50, -60, -41], [50, 90, -41]]}}}
      {"route": {"add": {"id": "past", "waypoints": [[50, -90, -41], [50, -60, -41]]}}})");
  const std::string log = node.call({"log"});
  const Outcome hill = node.run({"revise", next, "--dry-run"});
  EXPECT_THAT(splitLines(hill.out),
              ElementsAre(HasSubstr(R"({"edit":1,"author":"ann","change":"shape")"),
                          HasSubstr(R"({"claim":"hill","change":"shape")"),
                          HasSubstr(R"({"route":"over",)")));
  EXPECT_THAT(hill.err, HasSubstr("1 of 2 edits, 1 of 2 claims and 1 of 2 routes"));
  EXPECT_THAT(hill.err, HasSubstr("at most 8 voxels apart"));

  const std::string gilded = firstFiles.write(
      "gilded.json",
      absl::StrReplaceAll(
          kShore, {{"-16}]}", R"(-16}]}, {"op": "material_layer", "material": "gold_ore"})"}}));
  EXPECT_THAT(fieldOf(node.call({"revise", gilded, "--dry-run"}), "change"),
              testing::AllOf(testing::SizeIs(6), testing::Each("material")));
  EXPECT_EQ(node.call({"log"}), log);
}

TEST_F(Revisions, AnExportedLogKeepsThemAndARebaseDropsThem) {
  Node node({"--world", first, "--dev"});
  node.call({"edit", "-"}, kEarlyDigs);
  node.call({"revise", next});
  node.call({"rollback", "--sequence", "5"});
  node.call({"rollback", "--sequence", "6"});
  node.call({"edit", "-"}, kLateDig);
  const std::string log = node.call({"log"});
  const std::string logFile = files.write("log.jsonl", log);
  EXPECT_EQ(tilesOf(first, log), tilesOf(next, kEarlyDigs + kLateDig));
  EXPECT_EQ(
      parseTiles(outputOf(kShoreTiles + Words{"--world", first, "--edits", logFile, "--at", "6"})),
      tilesOf(first, kEarlyDigs));
  outputOf({"replay", logFile, "--world", first, "--data", files.file("same")});
  EXPECT_EQ(Node({"--data", files.file("same")}).call({"log"}), log);

  outputOf({"replay", logFile, "--world", first, "--data", files.file("rebased"), "--rebase"});
  Node rebased({"--data", files.file("rebased")});
  Node played({"--world", first, "--dev"});
  played.call({"replay", logFile, "--rebase"});
  Node started({"--world", first, "--dev", "--edits", logFile});
  for (Node* carried : {&rebased, &played, &started}) {
    EXPECT_EQ(fieldOf(carried->call({"log"}), "author"), (Words{"ann", "bob", "ann"}));
    EXPECT_EQ(parseTiles(carried->call(kShoreTiles)), tilesOf(first, kEarlyDigs + kLateDig));
  }
}

TEST_F(Revisions, DevFollowsAMapAlsoAfterItWasMissing) {
  Node node({"--world", first, "--dev", "--edits", files.write("early.jsonl", kEarlyDigs)});
  Game game(patientOptions(node.address(), client::Mode::streamed));
  game.look(kOnShore);
  game.awaitView(2);
  fs::remove(firstFiles.file("maps/slope.r16"));
  game.pollUntil([&] { return node.process.errorOutput().find("slope.r16") != std::string::npos; });
  firstFiles.write("maps/slope.r16", mapWithHill());
  EXPECT_EQ(game.awaitView(5), tilesOf(next, kEarlyDigs));
}

}  // namespace
}  // namespace voxelforge::test
