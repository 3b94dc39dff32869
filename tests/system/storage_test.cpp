// `backup`, `restore` and `replay`, on both kinds of store.
#include <csignal>
#include <filesystem>

#include "server/log/sqlite/connection.h"
#include "tests/server/support/postgres_server.h"
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

std::string rollbackLine(const std::string& entries) {
  return R"({"rollback": {"entries": )" + entries + "}}\n";
}

/// Nine entries, of every kind. Of the pits, 1 ends up rolled back and 2 restored.
const std::string kHistory =
    pitLines(0, 2, "ann") + pitLines(2, 1, "Quillon") +
    R"({"route": {"add": {"id": "ramp", "waypoints": [[300, 0, -60], [320, 0, -60]]}}}
       {"claim": {"add": {"id": "camp", "box": [500, 0, -9, 520, 20, 9], "authors": ["ann", "Quillon"]}}}
       {"ban": {"add": {"author": "eve", "reason": "flooding"}}}
)" + rollbackLine("[1]") +
    rollbackLine("[2]") + rollbackLine("[8]");

const Words kPitTiles = {"tiles", "--box", "-80,-16,-16,80,16,16"};

testing::AssertionResult isRefused(const Words& command, const std::string& cause,
                                   const std::string& input = "") {
  const Outcome outcome = runVoxelforge(command, input);
  return testing::AssertionResult(outcome.exitCode == 1 &&
                                  outcome.err.find(cause) != outcome.err.npos)
         << "exit code " << outcome.exitCode << ": " << outcome.err;
}

class Stores : public testing::Test {
 protected:
  Words inDirectory(const std::string& name) const { return {"--data", files.file(name)}; }
  Words inDatabase(const std::string& name) {
    return {"--database", (database ? *database : database.emplace()).url(), "--schema", name};
  }

  /// Expects a server to go on from kHistory as the one that made it would.
  static void expectHistoryToHold(Node& node) {
    EXPECT_EQ(fieldOf(node.call({"edit", "-"}, pitLines(1, 1, "ann")), "sequence"), Words{"2"});
    const Words edit = {"edit", "-", "--server", node.address()};
    EXPECT_TRUE(isRefused(edit, "flooding", pitLines(5, 1, "eve")));
    EXPECT_TRUE(isRefused(edit, "camp",
                          R"({"author": "bob", "brushes": [{"shape": "sphere", )"
                          R"("operation": "carve", "a": [510, 10, 0], "radius": 3}]})"));
    node.call({"edit", "-"}, R"({"route": {"remove": "ramp"}})");
  }

  TempDir files;
  const Words world = {"--world", files.write("world.json", kSmallWorld)};
  const std::string backup = files.file("backup.sqlite");
  std::optional<PostgresServer> database;
};

class EitherStore : public Stores, public testing::WithParamInterface<std::string> {
 protected:
  Words place(const std::string& name) {
    return GetParam() == "sqlite" ? inDirectory(name) : inDatabase(name);
  }
};

INSTANTIATE_TEST_SUITE_P(Kinds, EitherStore, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

TEST_P(EitherStore, ABackupDuringWritesRestoresAllThatWasAcknowledgedAndResetsClients) {
  std::optional<Node> node(world + place("live"));
  const std::string address = node->address();
  node->call({"edit", "-"}, kHistory);
  Diggers diggers({address, address});
  diggers.awaitProgress();
  const Acknowledged before = diggers.acknowledged();
  const std::string copied = outputOf(Words{"backup", "--out", backup} + place("live"));
  diggers.awaitProgress();
  diggers.stop();
  const std::string fullLog = node->call({"log"});
  Game ahead(patientOptions(address, client::Mode::streamed));
  ASSERT_EQ(ahead.dig(pit(40)).outcome, client::EditOutcome::accepted);

  node.reset();
  EXPECT_EQ(outputOf(Words{"restore", backup} + place("restored")), copied);
  node.emplace(world + place("restored"), address);
  ahead.await<client::Reset>();
  const std::string log = node->call({"log"});
  EXPECT_EQ(findLoss(log, before), "");
  EXPECT_TRUE(fullLog.starts_with(log));
  EXPECT_LT(log.size(), fullLog.size());
  expectHistoryToHold(*node);
}

TEST_P(EitherStore, NothingIsOverwrittenAndAFailureLeavesNothing) {
  const Words backUp = Words{"backup", "--out", backup} + place("first");
  EXPECT_TRUE(isRefused(backUp, "holds no world"));
  const Words replay = Words{"replay", "-"} + world + place("first");
  EXPECT_TRUE(isRefused(replay, "stdin:10", kHistory + rollbackLine("[10]")));
  EXPECT_TRUE(isRefused(backUp, "holds no world"));
  outputOf(replay, kHistory);
  EXPECT_TRUE(isRefused(replay, "already holds a world", kHistory));

  EXPECT_TRUE(
      isRefused(Words{"backup", "--out", files.file("no/such")} + place("first"), "No such"));
  outputOf(backUp);
  const std::string bytes = readFile(backup);
  EXPECT_TRUE(isRefused(backUp, "backup.sqlite: it already exists"));
  EXPECT_TRUE(isRefused(Words{"restore", backup} + place("first"), "already holds a world"));
  EXPECT_TRUE(readFile(backup) == bytes);

  const auto restoreFrom = [&](const std::string& file) {
    return Words{"restore", file} + place("second");
  };
  EXPECT_TRUE(isRefused(restoreFrom(files.file("missing")), "No such file"));
  EXPECT_TRUE(isRefused(restoreFrom(files.path()), "`backup` makes one"));
  EXPECT_TRUE(isRefused(restoreFrom(world.back()), "not a database"));
  EXPECT_TRUE(
      isRefused(restoreFrom(files.write("cut", bytes.substr(0, bytes.size() / 2))), "/cut: "));
  const auto alter = [&](const std::string& sql) {
    ASSERT_TRUE(server::sqlite::Connection::open(backup)->executeScript(sql).ok());
  };
  alter("UPDATE entries SET time = 0 WHERE sequence = 7");
  EXPECT_TRUE(isRefused(restoreFrom(backup), "backup.sqlite: the log is damaged at sequence 7"));
  alter("PRAGMA user_version = 3");
  EXPECT_TRUE(isRefused(restoreFrom(backup), "version 3"));
  outputOf(restoreFrom(files.write("sound", bytes)));
}

TEST_F(Stores, ABackupThatRunsOutOfRoomLeavesNoFile) {
  outputOf(Words{"replay", "-"} + world + inDirectory("live"), pitLines(0, 1500));
  fs::create_directory(files.file("small"));
  const Words backUp = voxelforgeCommand(
      Words{"backup", "--out", files.file("small/backup.sqlite")} + inDirectory("live"));
  // Past 64 KiB a write fails or, unless its signal is ignored, kills the process.
  EXPECT_EQ(
      run(Words{"sh", "-c", R"(trap '' XFSZ; ulimit -f 128; exec "$@")", "sh"} + backUp).exitCode,
      1);
  EXPECT_TRUE(fs::is_empty(files.file("small")));
  EXPECT_EQ(
      run(Words{"sh", "-c", R"(ulimit -c 0; ulimit -f 128; exec "$@")", "sh"} + backUp).exitCode,
      128 + SIGXFSZ);
  EXPECT_FALSE(fs::exists(files.file("small/backup.sqlite")));
  EXPECT_EQ(run(backUp).exitCode, 0);
}

TEST_F(Stores, WrongCallsExitWithTwoAndRepeatNoPassword) {
  const Words backUp = {"backup", "--out", backup};
  const std::string url = "postgresql://game:secret@/none?host=" + files.path();
  for (const Words& call :
       {backUp, backUp + inDirectory("a") + Words{"--database", url}, backUp + Words{"--data", url},
        backUp + inDirectory("a") + Words{"--schema", "a"},
        Words{"backup", "--out", "-"} + inDirectory("a"), Words{"restore", backup}}) {
    const Outcome outcome = runVoxelforge(call);
    EXPECT_EQ(outcome.exitCode, 2) << testing::PrintToString(call);
    EXPECT_THAT(outcome.err, Not(HasSubstr("secret")));
  }
}

TEST_F(Stores, LogAndReplayMoveAWorldFromSqliteToPostgres) {
  Node before(world + inDirectory("old"));
  before.call({"edit", "-"}, kHistory);
  before.call({"forget", "Quillon"});
  const std::string log = before.call({"log"});
  ASSERT_THAT(log, testing::AllOf(HasSubstr("yields"), Not(HasSubstr("Quillon"))));

  outputOf(Words{"replay", "-"} + world + inDatabase("moved"), log);
  Node after(world + inDatabase("moved"));
  EXPECT_EQ(after.call({"log"}), log);
  EXPECT_EQ(after.call(kPitTiles), before.call(kPitTiles));
  expectHistoryToHold(after);
}

TEST_F(Stores, ModerationCommandsSayWhatAModeratorWouldNotExpect) {
  Node node(world + Words{"--dev"});
  node.call({"ban", "add", "eve"});
  EXPECT_THAT(node.run({"rollback", "--sequence", "1"}).err, HasSubstr("cannot be rolled back"));
  EXPECT_THAT(node.run({"forget", "eve"}).err, HasSubstr("stays in force"));
  EXPECT_THAT(node.call({"ban", "list"}),
              testing::AllOf(HasSubstr("forgotten-"), Not(HasSubstr("eve"))));

  node.call({"edit", "-"}, pitLines(0, 1, "Mallory_7") + pitLines(1, 1, "mallet"));
  for (const Words& command : {Words{"ban", "add", "mallory_7"},
                               {"claim", "add", "a", "--box=0,0,0,1,1,1", "--author", "mallory_7"},
                               {"rollback", "--author", "mallory_7"}}) {
    EXPECT_THAT(
        node.run(command).err,
        HasSubstr(
            R"(nobody named "mallory_7" has edited this world; the nearest name is "Mallory_7")"));
  }
  EXPECT_EQ(node.run({"ban", "add", "Mallory_7"}).err, "");
}

class Replay : public Stores {
 protected:
  /// The log of a store that is made from these lines.
  std::string rebuilt(const std::string& lines, const Words& options = {}) {
    const Words place = inDirectory(std::to_string(++count_));
    outputOf(Words{"replay", "-"} + world + place + options, lines);
    return Node(world + place).call({"log"});
  }

  TileHashes tilesOf(const std::string& lines) const {
    return parseTiles(outputOf(kPitTiles + world + Words{"--edits", "-"}, lines));
  }

  Node live{world + Words{"--dev"}};

 private:
  int count_ = 0;
};

TEST_F(Replay, MeasuresTheYieldsOfHandWrittenLinesAsAServerDoes) {
  live.call({"edit", "-"}, kHistory);
  const Words yields = fieldOf(live.call({"log"}), "yields");
  ASSERT_NE(yields.at(8), "");
  EXPECT_EQ(fieldOf(rebuilt(kHistory), "yields"), yields);
}

TEST_F(Replay, KeepsStoredYieldsUnlessItRebases) {
  using namespace VoxelForgeCore;
  const WorldIdentity identity{5, smallWorld().fingerprint()};
  const LogEntry generous = nextEntry(logStart(identity), pit(0), 1, {{0, 777'777, 0}});
  std::string log = formatLogLine(generous, identity) + "\n";
  EXPECT_EQ(rebuilt(log), log);
  EXPECT_EQ(fieldOf(rebuilt(log, {"--rebase"}), "yields"), fieldOf(rebuilt(pitLines(0)), "yields"));
  log.replace(log.find("777777"), 1, "9");
  EXPECT_TRUE(isRefused(Words{"replay", "-"} + world + inDirectory("forged"), "its chain", log));
}

TEST_F(Replay, RollbacksFollowTheirEntriesToNewSequences) {
  // Without its first two lines, the rollback at 5 names nothing and the one at 6 only entry 4.
  live.call({"edit", "-"}, pitLines(0, 4) + rollbackLine("[1]") + rollbackLine("[2, 4]") +
                               pitLines(4) + rollbackLine("[7]") + rollbackLine("[8]"));
  const TileHashes expected = parseTiles(live.call(kPitTiles));
  const std::string part = rebuilt(live.call({"log", "--from", "3"}), {"--rebase"});
  EXPECT_EQ(splitLines(part).size(), 6U);
  EXPECT_TRUE(tilesOf(part) == expected);

  // In a live world they must spare the edits that were there before.
  const std::string own = pitLines(8, 3, "local");
  const std::string undo = R"({"request_id": "undo", "rollback": {"entries": [3]}})"
                           "\n";
  const std::string handWritten = pitLines(2, 2) + pitLines(2) + pitLines(4) + rollbackLine("[2]") +
                                  undo + undo + rollbackLine("[5]");
  for (const std::string& lines : {live.call({"log"}), handWritten}) {
    Node other(world + Words{"--dev"});
    other.call({"edit", "-"}, own);
    other.call({"replay", "-"}, lines);
    EXPECT_TRUE(parseTiles(other.call(kPitTiles)) == tilesOf(own + pitLines(2) + pitLines(4)));
  }
}

}  // namespace
}  // namespace voxelforge::test
