// Three servers on one PostgreSQL world, through the loss of each part.
#include <csignal>
#include <deque>

#include "tests/server/support/postgres_server.h"
#include "tests/server/support/rig.h"
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Cluster : public testing::Test {
 protected:
  /// They all start at once, on an empty database.
  void startNodes(const std::string& url) {
    options = {"--world", world, "--database", url, "--schema", "small"};
    for (int node = 0; node < 3; ++node) {
      nodes.emplace_back(options);
    }
  }

  /// Each client prefers another node.
  void startDiggers() {
    Words addresses;
    for (std::size_t first = 0; first < nodes.size(); ++first) {
      addresses.push_back(nodes[first].address() + "," +
                          nodes[(first + 1) % nodes.size()].address());
    }
    diggers.emplace(addresses).awaitProgress();
  }

  void expectOneWorldWithEveryEditOnce() {
    diggers->awaitProgress();
    diggers->stop();
    const Acknowledged acknowledged = diggers->acknowledged();
    const std::string log = nodes.front().awaitLog(acknowledged.size());
    EXPECT_EQ(findLoss(log, acknowledged), "");
    EXPECT_EQ(splitLines(log).size(), acknowledged.size());

    const Words tiles = {"tiles", "--box", "-80,-16,-16,80,16,16"};
    const TileHashes expected =
        parseTiles(outputOf(tiles + Words{"--world", world, "--edits", "-"}, log));
    EXPECT_TRUE(expected != parseTiles(outputOf(tiles + Words{"--world", world})));
    for (Node& node : nodes) {
      EXPECT_TRUE(node.awaitLog(acknowledged.size()) == log);
      EXPECT_TRUE(parseTiles(node.call(tiles)) == expected);
      node.awaitReadiness(200);
      EXPECT_THAT(node.process.errorOutput(), Not(HasSubstr(PostgresServer::kPassword)));
    }
  }

  TempDir files;
  const std::string world = files.write("world.json", kSmallWorld);
  PostgresServer primary;
  std::optional<PostgresServer> standby;
  Words options;
  std::deque<Node> nodes;
  std::optional<Diggers> diggers;
};

TEST(ClusterChecker, FindsAnEditThatIsLostMovedOrRepeated) {
  const std::string log = pitLines(0, 2);
  EXPECT_EQ(findLoss(log, {{"pit-0", 1}, {"pit-1", 2}}), "");
  EXPECT_EQ(findLoss(log, {{"pit-2", 3}}), "lost pit-2");
  EXPECT_EQ(findLoss(log, {{"pit-1", 1}}), "lost pit-1");
  EXPECT_THAT(findLoss(log + pitLines(0), {{"pit-0", 1}}), HasSubstr("twice"));
}

TEST_F(Cluster, KillingANodeLosesAndRepeatsNothing) {
  startNodes(primary.url());
  startDiggers();
  for (int kill = 0; kill < 3; ++kill) {
    const std::string address = nodes.front().address();
    nodes.pop_front();
    diggers->awaitProgress();
    nodes.emplace_back(options, address).address();
  }
  expectOneWorldWithEveryEditOnce();
}

TEST_F(Cluster, RestartingPostgresLosesAndRepeatsNothing) {
  startNodes(primary.url());
  startDiggers();
  for (int restart = 0; restart < 2; ++restart) {
    primary.crash();
    primary.start();
    diggers->awaitProgress();
  }
  expectOneWorldWithEveryEditOnce();
}

TEST_F(Cluster, PromotingTheStandbyLosesAndRepeatsNothing) {
  standby.emplace(&primary);
  // The standby comes first, so the nodes must pass it over until it is promoted.
  startNodes(standby->url(&primary));
  startDiggers();
  // With the standby down, the primary dies holding a commit that nobody else has.
  standby->crash();
  primary.await("SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'SyncRep'", "t");
  primary.crash();
  standby->start();
  standby->promote();
  expectOneWorldWithEveryEditOnce();
}

TEST_F(Cluster, AnIdleNodeFollowsLosesTheDatabaseServesAndRecovers) {
  startNodes(primary.url());
  nodes[0].call({"edit", "-"}, pitLines(0, 1, "Quillon"));
  const std::string log = nodes[1].awaitLog(1);
  EXPECT_THAT(log, HasSubstr("Quillon"));
  EXPECT_EQ(fieldOf(nodes[2].call({"edit", "-"}, pitLines(0, 1, "Quillon")), "sequence"),
            Words{"1"});
  const std::string tiles = nodes[0].call(kViewTiles);

  primary.crash();
  EXPECT_EQ(nodes[1].awaitReadiness(503), "the database is unavailable\n");
  const Outcome refused =
      runVoxelforge({"edit", "-", "--server", nodes[1].address(), "--retry", "0s"}, pitLines(1));
  EXPECT_EQ(refused.exitCode, 1);
  EXPECT_THAT(refused.err, HasSubstr("PostgreSQL"));
  EXPECT_TRUE(nodes[1].call(kViewTiles) == tiles);
  EXPECT_EQ(nodes[1].call({"log"}), log);
  nodes[2].awaitReadiness(503);
  nodes[2].process.signal(SIGTERM);
  EXPECT_EQ(nodes[2].process.wait().exitCode, 0);
  nodes[0].awaitReadiness(503);

  primary.start();
  nodes[0].awaitReadiness(200);
  nodes[1].awaitReadiness(200);
  nodes[0].call({"forget", "Quillon"});
  EXPECT_EQ(fieldOf(nodes[0].call({"edit", "-"}, pitLines(1)), "sequence"), Words{"2"});
  server::waitUntil([&] { return nodes[1].awaitLog(2).find("Quillon") == std::string::npos; });

  // Forgetting must not make viewers or watchers depend on the database.
  const std::string later = nodes[1].call(kViewTiles);
  primary.crash();
  for (const int node : {0, 1}) {
    EXPECT_TRUE(nodes[node].call(kViewTiles) == later);
    EXPECT_EQ(splitLines(nodes[node].call({"log"})).size(), 2U);
  }
}

}  // namespace
}  // namespace voxelforge::test
