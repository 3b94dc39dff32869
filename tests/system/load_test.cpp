// `voxelforge load`: that it plays, counts and fails as it says. Its times are for the benchmarks.
#include <nlohmann/json.hpp>

#include "cli/load/sightings.h"
#include "tests/support/serve.h"
#include "tests/system/site.h"

namespace voxelforge::test {
namespace {

using namespace std::chrono_literals;

class Load : public testing::Test {
 protected:
  Outcome run(const Words& serveOptions, const Words& options) {
    Serve serve(Words{"--world", files.write("world.json", kSmallWorld), "--dev"} + serveOptions);
    const Outcome outcome = serve.run(Words{"load", "--players=2", "--duration=1s", "--edit-rate=8",
                                            "--lod-count=1", "--center=0,0,-40"} +
                                      options);
    played = nlohmann::json::parse(splitLines(outcome.out).at(1));
    logLength = splitLines(serve.run({"log"}).out).size();
    return outcome;
  }

  TempDir files;
  nlohmann::json played;
  std::size_t logLength = 0;
};

TEST_F(Load, PlayersDigAndConvergeInBothModes) {
  for (const char* mode : {"streamed", "local"}) {
    const Outcome outcome = run({}, {"--mode", mode, "--watchers=3", "--ray-rate=8"});
    EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
    EXPECT_GT(logLength, 0U);
    EXPECT_EQ(played["accepted"], logLength);
    EXPECT_EQ(played["log_ms"]["count"], 3 * logLength);
    EXPECT_GT(played["ray_ms"]["count"], 0);
    EXPECT_EQ(played["diverged"], 0);
  }
}

TEST_F(Load, PlayersWithTokensHaveTheirTilesChecked) {
  const std::string secret = files.write("secret", runVoxelforge({"token", "--new-secret"}).out);
  Serve serve(
      {"--world", files.write("world.json", kSmallWorld), "--dev", "--secret-file", secret});
  const Outcome token = runVoxelforge({"token", "--secret-file", secret, "--world-id",
                                       serve.worldId(), "--author", "tester", "--role", "viewer"});
  const Outcome outcome =
      serve.run({"load", "--players=1", "--duration=1s", "--lod-count=1", "--center=0,0,-40",
                 "--secret-file", secret, "--token", splitLines(token.out).at(0)});
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
}

TEST_F(Load, FailsIfAnEditIsRefused) {
  const Outcome outcome = run({"--max-brush-extent=16"}, {"--radius=20"});
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("extent"));
  EXPECT_GT(played["refused"], 0);
  EXPECT_EQ(logLength, 0U);
}

TEST(LoadHistogram, RoundsAPercentileUpByAtMostOnePercent) {
  cli::Histogram all;
  for (int milliseconds = 1; milliseconds <= 1000; ++milliseconds) {
    cli::Histogram one;
    one.add(1ms * milliseconds);
    all.add(one);
  }
  for (const double share : {0.5, 0.99, 1.0}) {
    EXPECT_NEAR(all.percentileMilliseconds(share), 1005 * share, 5 * share);
  }
}

TEST(LoadSightings, TimeAnotherPlayersDigToTheFirstMeshThatHasIt) {
  const cli::Clock::time_point start{1h};
  const VoxelForgeCore::TileKey key;
  cli::DigBoard board;
  cli::Sightings sightings(board, 0);
  cli::Histogram delays;
  const auto show = [&](std::uint64_t sequence, cli::Clock::duration after) {
    sightings.note({.sequence = sequence, .tiles = {{.mesh = {.key = key}}}}, start + after);
    sightings.match(delays);
  };
  board.post({1, 1, key, start});
  show(1, 900ms);  // The tile's first mesh, which nobody waited for.
  board.post({0, 2, key, start});
  board.post({1, 3, key, start + 1s});
  show(2, 1010ms);
  EXPECT_EQ(delays.json(), R"({"count":0})");
  show(4, 1050ms);
  board.post({1, 4, key, start + 1030ms});  // The receipt after the mesh.
  show(5, 2s);
  EXPECT_NEAR(delays.percentileMilliseconds(0.5), 20, 0.2);
  EXPECT_NEAR(delays.percentileMilliseconds(1), 50, 0.5);
}

}  // namespace
}  // namespace voxelforge::test
