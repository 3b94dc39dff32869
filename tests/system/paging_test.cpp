// Real servers with a small cache of history: killed, upgraded, verified and robbed of their pages.
#include <csignal>
#include <filesystem>
#include <fstream>

#include "server/log/sqlite/connection.h"
#include "tests/server/support/postgres_server.h"
#include "tests/support/rounds.h"
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

/// Enough entries for dozens of checkpoints in the least cache, with a rollback after every tenth.
std::string manyEdits(int count) {
  std::string lines;
  for (int sequence = 1; sequence <= count; ++sequence) {
    const auto at = [&](int step) { return std::to_string(sequence * step % 61 - 30); };
    lines += sequence % 11 == 0
                 ? R"({"rollback": {"entries": [)" + std::to_string(sequence / 2) + "]}}\n"
                 : R"({"author": "a)" + at(1) +
                       R"(", "brushes": [{"shape": "sphere", "operation": ")" +
                       (sequence % 3 == 0 ? "add_rock" : "carve") + R"(", "radius": 2, "a": [)" +
                       at(7) + "," + at(11) + ",-" + std::to_string(sequence % 37) + "]}]}\n";
  }
  return lines;
}

class PagedStore : public testing::TestWithParam<std::string> {
 protected:
  void runSql(const std::string& forSqlite, const std::string& forPostgres,
              const char* file = "data/world.sqlite") {
    if (database) {
      database->sql("SET search_path = voxelforge; " + forPostgres);
    } else {
      ASSERT_EQ(server::sqlite::Connection::open(files.file(file))->executeScript(forSqlite),
                absl::OkStatus());
    }
  }

  /// Leaves the tables as 0.1.0 had them.
  void makeFirstVersion() {
    std::string index;
    if (!database) {
      auto connection = server::sqlite::Connection::open(files.file("data/world.sqlite")).value();
      auto names = connection.query("SELECT name FROM sqlite_schema WHERE name LIKE 'authors%'");
      index = server::textsOf(names)->at(0);
    }
    runSql("DROP INDEX " + index +
               "; DROP TABLE request_keys; DROP TABLE assets; DROP TABLE revisions; CREATE UNIQUE "
               "INDEX requests ON entries (author, request_id) WHERE request_id != ''; "
               "PRAGMA user_version = 1",
           "DROP INDEX authors; DROP TABLE assets, revisions; UPDATE world SET schema_version = 1");
  }

  /// Holds a server to a process that has all the edits in memory.
  void expectTilesOf(Node& node, const std::string& edits) {
    const Words tiles{"tiles", "--box", "-32,-32,-40,32,32,8"};
    EXPECT_EQ(parseTiles(node.call(tiles)),
              parseTiles(outputOf(tiles + world + Words{"--edits", "-"}, edits)));
  }

  TempDir files;
  const Words world = {"--world", files.write("world.json", kSmallWorld)};
  const std::unique_ptr<PostgresServer> database =
      GetParam() == "postgres" ? std::make_unique<PostgresServer>() : nullptr;
  const Words place =
      database ? Words{"--database", database->url()} : Words{"--data", files.file("data")};
  const Words serving = world + place + Words{"--history-cache-mb", "1"};
};

INSTANTIATE_TEST_SUITE_P(Kinds, PagedStore, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

TEST_P(PagedStore, AnUpgradeThatIsKilledAgainAndAgainEndsWithTheSameTiles) {
  const std::string edits = manyEdits(rounds(8000));
  outputOf(Words{"replay", "-"} + world + place, edits);
  makeFirstVersion();
  // Each start gets longer than the last, until one is not cut short.
  int killCount = 0;
  for (std::chrono::microseconds life(5000);; life += life / 3, ++killCount) {
    Node node(serving);
    std::this_thread::sleep_for(life);
    node.process.signal(SIGKILL);
    const Outcome killed = node.process.wait();
    ASSERT_EQ(killed.exitCode, 128 + SIGKILL) << killed.err;
    if (!killed.out.empty()) {
      break;
    }
  }
  EXPECT_GT(killCount, 0);
  Node node(serving);
  expectTilesOf(node, edits);
  EXPECT_GT(std::stoi(fieldOf(outputOf(Words{"verify"} + place), "pages").at(0)), 10);
}

TEST_P(PagedStore, KillsBetweenCheckpointsLoseNothing) {
  const Words lines = splitLines(manyEdits(900));
  std::string sent;
  for (std::size_t part = 0; part < 3; ++part) {
    std::string edits;
    for (std::size_t index = 300 * part; index < 300 * (part + 1); ++index) {
      edits += lines[index] + "\n";
    }
    Node(serving).call({"edit", "-"}, edits);
    sent += edits;
  }
  Node node(serving);
  expectTilesOf(node, sent);
  EXPECT_GT(std::stoi(fieldOf(outputOf(Words{"verify"} + place), "paged_sequence").at(0)), 600);
}

TEST_P(PagedStore, LogReadsAStoppedStoreAsItsServerDoes) {
  outputOf(Words{"replay", "-"} + world + place, manyEdits(1200));
  const std::vector<Words> commands{
      {"log"},
      {"log", "--from", "1100", "--author", "a5", "--author", "a6"},
      {"log", "--newest-first", "--limit", "1001"},
      {"log", "--box", "0,0,-9,9,9,0", "--sequence", "900-1000,5-99"}};
  Words stopped;
  for (const Words& command : commands) {
    EXPECT_NE(stopped.emplace_back(outputOf(command + place)), "");
  }
  Node node(serving);
  for (std::size_t index = 0; index < commands.size(); ++index) {
    EXPECT_EQ(node.call(commands[index]), stopped[index]) << index;
  }
  EXPECT_EQ(runVoxelforge(Words{"log", "--follow"} + place).exitCode, 2);
}

TEST_P(PagedStore, VerifyNamesDamageAndRebuildsWhatIsDerived) {
  const std::string edits = manyEdits(600);
  outputOf(Words{"replay", "-"} + world + place, edits);
  const Words verify = Words{"verify"} + place;
  EXPECT_EQ(fieldOf(outputOf(verify), "pages"), Words{"0"});
  const std::string whole = outputOf(verify + Words{"--rebuild"});
  EXPECT_EQ(fieldOf(whole, "paged_sequence"), Words{"600"});

  const auto expectDamage = [&](const std::string& cause) {
    const Outcome outcome = runVoxelforge(verify);
    EXPECT_EQ(outcome.exitCode, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  };
  const std::string lose = "DELETE FROM pages WHERE key = 'l0'";
  runSql(lose, lose, "data/world.sqlite-pages");
  expectDamage("page l0 is missing");
  EXPECT_EQ(outputOf(verify + Words{"--rebuild"}), whole);

  if (database) {
    runSql("", "DROP TABLE pages");
  } else {
    std::ofstream(files.file("data/world.sqlite-pages")) << std::string(9000, 'x');
    expectDamage("verify --rebuild");
  }
  {
    Node node(serving);
    expectTilesOf(node, edits);
  }
  EXPECT_EQ(outputOf(verify), whole);

  const std::string alter = "UPDATE entries SET time = 1 WHERE sequence = 77";
  runSql(alter, alter);
  expectDamage("damaged at sequence 77");
}

}  // namespace
}  // namespace voxelforge::test
