// `density` and `tiles`, and the edit files that they read.
#include <nlohmann/json.hpp>

#include "VoxelForgeCore/edit_log.h"
#include "tests/cli/cli_fixture.h"

namespace voxelforge::test {
namespace {

using namespace VoxelForgeCore;
using Density = CliTest;
using Tiles = CliTest;

TEST_F(Density, PrintsExactlyWhatTheCoreGives) {
  std::vector<Vec3d> positions;
  std::string input;
  for (int index = 0; index < 10'000; ++index) {
    const Vec3d position{index * 0.25 - 900, index % 97 - 40.5, -(index % 89) * 1.125};
    positions.push_back(position);
    input += std::to_string(position.x) + " " + std::to_string(position.y) + " " +
             std::to_string(position.z) + "\n";
  }
  std::vector<float> printed;
  for (const std::string& line : splitLines(outputOf(runOnWorld("density", {}, input)))) {
    printed.push_back(std::stof(line));
  }
  EXPECT_EQ(printed, loadWorld().densitiesAt(positions));
}

TEST_F(Density, ReadsLinesAsPeopleTypeThem) {
  EXPECT_EQ(
      outputOf(runOnWorld("density", {}, "\xEF\xBB\xBF# x y z\r\n+1,\t2, -1e0\r\n\n 4\t5 6 // a")),
      outputOf(runOnWorld("density", {}, "1 2 -1\n4 5 6\n")));
  for (const std::string wrong : {"1 2", "1 2 3 4", "1,5 2", "1-2-3", "1 2 inf", "1 2 9e9"}) {
    const Outcome outcome = runOnWorld("density", {}, "0 0 50\n" + wrong + "\n");
    EXPECT_THAT(outcome, ExitsWith(1, "stdin:2: expected `x y z`")) << wrong;
    EXPECT_EQ(outcome.out, "8\n");
  }
}

TEST_F(Density, ShowsWhatOnlyLooksLikeASpace) {
  EXPECT_THAT(runOnWorld("density", {}, "1 2\xC2\xA0 3\n"), ExitsWith(1, R"("1 2\xc2\xa0 3")"));
}

TEST_F(Density, AnswersBeforeItsInputEnds) {
  Process process(voxelforgeCommand({"density", "--world", worldPath}));
  process.write("0 0 50\n");
  EXPECT_EQ(process.readLine(), "8");
  process.write("0 0 -500\n");
  EXPECT_EQ(process.readLine(), "-8");
}

TEST_F(Tiles, PrintsEveryTileOfTheAreaInOrder) {
  const World world = loadWorld();
  const std::vector<TileKey> keys = world.desiredTiles({-5, 0, -40});
  const Words lines = splitLines(outputOf(runOnWorld("tiles", {"--camera=-5,0,-40"})));
  ASSERT_EQ(lines.size(), keys.size());
  for (std::size_t index = 0; index < keys.size(); index += 7) {
    std::string error;
    const TileMesh mesh = world.generateTile(keys[index], {}, error).value();
    const nlohmann::json expected = {{"lod", mesh.key.lod},
                                     {"x", mesh.key.coordinate.x},
                                     {"y", mesh.key.coordinate.y},
                                     {"z", mesh.key.coordinate.z},
                                     {"triangles", drawIndices(mesh, 0).size() / 3},
                                     {"hash", formatHash(mesh.hash)},
                                     {"skipped", mesh.skipped}};
    EXPECT_EQ(nlohmann::json::parse(lines[index]), expected);
  }
}

TEST_F(Tiles, ThreadsAndReferenceChangeNoHash) {
  const Words area = {"--box=-64,-64,-128,64,64,96"};
  std::string plain = outputOf(runOnWorld("tiles", area + Words{"--threads=1"}));
  EXPECT_EQ(outputOf(runOnWorld("tiles", area + Words{"--threads=2"})), plain);
  ASSERT_THAT(plain, testing::HasSubstr("true"));
  while (plain.find("true") != std::string::npos) {
    plain.replace(plain.find("true"), 4, "false");
  }
  EXPECT_EQ(outputOf(runOnWorld("tiles", area + Words{"--reference"})), plain);
}

TEST_F(Tiles, AHugeBoxIsRefusedAtOnce) {
  EXPECT_THAT(runOnWorld("tiles", {"--box=-4e6,-4e6,-4e6,4e6,4e6,4e6"}), ExitsWith(1, "--box: "));
}

class EditFiles : public CliTest {
 protected:
  /// The density in the air above the world, where `build` and `dig` work.
  Outcome probe(const std::string& edits, const Words& more = {}) const {
    return runOnWorld("density", withEdits(edits) + more, "0 0 100\n");
  }

  static std::string build(const std::string& members = "") {
    return sphereLine("add_rock", "0,0,100", 9, members);
  }

  static std::string dig(const std::string& members = "") {
    return sphereLine("carve", "0,0,100", 1, members);
  }
};

TEST_F(EditFiles, ApplyInOrderUpToASequence) {
  EXPECT_EQ(outputOf(probe(build() + dig())), "4\n");
  EXPECT_EQ(outputOf(probe(dig() + build())), "-8\n");
  EXPECT_EQ(outputOf(probe(build() + dig(), {"--at=1"})), "-8\n");
  EXPECT_EQ(outputOf(probe(build() + dig(), {"--at=0"})), "8\n");
  EXPECT_EQ(outputOf(probe(build(R"("sequence":5,)") + dig(R"("sequence":9,)"), {"--at=7"})),
            "-8\n");
  EXPECT_THAT(probe(""), ExitsWith(0, "edits.jsonl holds no edits"));
  EXPECT_THAT(probe(build(), {"--at=2"}), ExitsWith(1, "the edits end at sequence 1"));
  EXPECT_THAT(probe(build(R"("sequence":5,)") + dig(R"("sequence":4,)")),
              ExitsWith(1, "edits.jsonl:2: "));
}

TEST_F(EditFiles, MayHaveCommentsAndWrappedEntries) {
  const std::string wrapped = "{\"author\": \"}\\\"{\", // {\r\n  /* }\n */ " + dig().substr(1);
  EXPECT_EQ(outputOf(probe("\xEF\xBB\xBF# {\r\n" + build() + "\n/* a\n b */\n" + wrapped)), "4\n");
}

TEST_F(EditFiles, MayBeAListOrShareALine) {
  const auto unended = [](const std::string& line) { return line.substr(0, line.size() - 1); };
  for (const std::string& edits :
       {"[\n  " + unended(build()) + ",\n  " + dig() + "]\n",
        "[" + unended(build()) + "," + unended(dig()) + "]", "[" + build() + "][]\n[" + dig() + "]",
        unended(build()) + "\xEF\xBB\xBF" + dig()}) {
    EXPECT_EQ(outputOf(probe(edits)), "4\n") << edits;
  }
  // The part before a stray brace is not an entry.
  EXPECT_THAT(probe(unended(build()) + R"(, "author": "me"})"),
              ExitsWith(1, "unexpected ','; expected end of input"));
  for (const std::string& rest : {"," + dig(), std::string(",\n\"author\": \"me\"}")}) {
    EXPECT_THAT(probe(unended(build()) + rest), ExitsWith(1, "edits.jsonl:1: not valid JSON"));
  }
}

TEST_F(EditFiles, AResentRequestAppliesOnce) {
  const std::string id = R"("request_id":"a",)";
  EXPECT_EQ(outputOf(probe(build(id) + dig() + build(id))), "4\n");
  EXPECT_EQ(outputOf(probe(build(id) + dig() + build(id + R"("author":"bo",)"))), "-8\n");
  EXPECT_THAT(probe(build(id) + dig(id)), ExitsWith(1, "edits.jsonl:2: request_id"));
}

TEST_F(EditFiles, ErrorsGiveTheLine) {
  EXPECT_THAT(probe("# CRLF\r\n# CR\r\r{}"), ExitsWith(1, "edits.jsonl:4: "));
  EXPECT_THAT(probe(build() + "\n" + sphereLine("carve", "0,0,0", -2)),
              ExitsWith(1, "edits.jsonl:3: brushes[0].radius"));
  EXPECT_THAT(probe(build() + "{\"brushes\": [\n" + dig()),
              ExitsWith(1, "edits.jsonl:2: not valid JSON"));
  EXPECT_THAT(probe("\n[" + build()), ExitsWith(1, "edits.jsonl:2: this list is never closed"));
  EXPECT_THAT(probe(build() + "/*\n" + dig()), ExitsWith(1, "jsonl:2: this comment is never"));
  EXPECT_THAT(probe("\n{\"brushes\": [\n1,]}"),
              ExitsWith(1, "edits.jsonl:2: not valid JSON at line 2, column 3"));
  EXPECT_THAT(probe(std::string("\xFF\xFE{\0}\0", 6)), ExitsWith(1, "edits.jsonl:1: not UTF-8"));
  EXPECT_THAT(runOnWorld("density", {"--edits=/dev/zero"}),
              ExitsWith(1, "/dev/zero:1: the line is longer"));
}

TEST_F(EditFiles, AnExportedLogMustFitItsTerrainAndDigests) {
  std::string error;
  const WorldIdentity identity{1, loadWorld().snapshot().fingerprint()};
  LogEntry entry = nextEntry(logStart(identity), parseLogLine(build(), error).value().request, 0);
  EXPECT_EQ(outputOf(probe(formatLogLine(entry, identity))), "-8\n");
  EXPECT_THAT(probe(formatLogLine(entry, identity), {"--seed=8"}), ExitsWith(1, "other terrain"));
  entry.request.brushes[0].radius = 3;
  EXPECT_THAT(probe(formatLogLine(entry, identity)), ExitsWith(1, "edits.jsonl:1: digest"));
}

}  // namespace
}  // namespace voxelforge::test
