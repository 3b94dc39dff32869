#include <filesystem>
#include <iterator>

#include "tests/cli/cli_fixture.h"

namespace voxelforge::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using CommandLine = CliTest;
using Check = CliTest;

TEST_F(CommandLine, HelpAndVersionGoToStdout) {
  EXPECT_THAT(outputOf(runVoxelforge({"--version"})), testing::StartsWith("voxelforge "));
  EXPECT_THAT(outputOf(runVoxelforge({"--help"})), HasSubstr("density"));
  EXPECT_THAT(outputOf(runVoxelforge({"render", "--help"})), HasSubstr("--look-at X,Y,Z"));
}

TEST_F(CommandLine, EveryCommandHasHelpWithAnExampleAndIsInTheManual) {
  const std::string help = outputOf(runVoxelforge({"help"}));
  const std::string manual = readFile("docs/commands.md");
  int commands = 0;
  for (const std::string& line : splitLines(help.substr(help.find("Commands:")))) {
    if (line.starts_with("  ") && line[2] != ' ') {
      const std::string name = line.substr(2, line.find(' ', 2) - 2);
      const std::string text = outputOf(runVoxelforge({"help", name}));
      EXPECT_THAT(text, testing::ContainsRegex("Examples?:\n.*voxelforge " + name));
      EXPECT_THAT(manual, HasSubstr("| [`" + name + "`]"));
      ++commands;
    }
  }
  EXPECT_GE(commands, 20);
}

TEST_F(CommandLine, WrongCallsExitWithTwo) {
  EXPECT_THAT(runVoxelforge({}), ExitsWith(2, "Usage"));
  EXPECT_THAT(runVoxelforge({"tile"}), ExitsWith(2, "no command \"tile\""));
  EXPECT_THAT(runVoxelforge({"check"}), ExitsWith(2, "FILE"));
  EXPECT_THAT(runVoxelforge({"tiles", "--camera=0,0,0"}), ExitsWith(2, "--world"));
  const std::vector<std::pair<Words, std::string>> calls = {
      {{}, "--camera, --box"},
      {{"--camera=0,0,0", "--box=0,0,0,1,1,1"}, "--camera, --box"},
      {{"--camera=0,0,0", "--lod=1"}, "--lod works only with --box"},
      {{"--camera=0,0,0", "--camera=1,1,1"}, "--camera"},
      {{"--camera=0,0"}, "X,Y,Z"},
      {{"--camera=0,0,nan"}, "X,Y,Z"},
      {{"--camera=0,0,5e6"}, "within 4000000"},
      {{"--box=0,0,0,1,1,0"}, "Z0 < Z1"},
      {{"--box=0,0,0,1,1,1", "--lod=9"}, "from 0 to 8"},
      {{"--camera=0,0,0", "--threads=0"}, "--threads"},
      {{"--camera=0,0,0", "--seed=1.5"}, "--seed"},
      {{"--camera=0,0,0", "--fast"}, "--fast"}};
  for (const auto& [arguments, message] : calls) {
    EXPECT_THAT(runOnWorld("tiles", arguments), ExitsWith(2, message));
  }
}

TEST_F(CommandLine, NegativeValuesNeedNoEqualsSign) {
  const std::string joined =
      outputOf(runOnWorld("tiles", {"--box=-5,0,-40,-1,9,-35", "--seed=-1"}));
  EXPECT_THAT(joined, HasSubstr(R"("x":-1,"y":0,"z":-2)"));
  EXPECT_EQ(outputOf(runOnWorld("tiles", {"--box", "-5,0,-40,-1,9,-35", "--seed", "-1"})), joined);
}

TEST_F(CommandLine, AFailedWriteIsAnError) {
  EXPECT_THAT(
      run(Words{"sh", "-c", R"("$@" >/dev/full)", "sh"} + voxelforgeCommand({"check", worldPath})),
      ExitsWith(1, "cannot write stdout: No space left"));
  EXPECT_THAT(runOnWorld("export", {"--box=0,0,-64,32,32,9", "--out", directory.file("no/a.obj")}),
              ExitsWith(1, "no/a.obj: No such file"));
}

TEST_F(CommandLine, AFileIsReplacedOnlyByAWholeOne) {
  const TempDir models;
  const std::string path = models.write("old.obj", "old");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(path, directory.file("link.obj"));
  const Words command = voxelforgeCommand({"export", "--world", worldPath, "--box=0,0,-64,32,32,9",
                                           "--out", directory.file("link.obj")});
  EXPECT_THAT(run(Words{"sh", "-c", R"(trap '' XFSZ; ulimit -f 8; exec "$@")", "sh"} + command),
              ExitsWith(1, "link.obj: File too large"));
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(models.path()), {}), 1);

  outputOf(run(command));
  EXPECT_TRUE(readFile(path).starts_with("# VoxelForge"));
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);

  std::filesystem::remove(path);
  outputOf(run(command));
  EXPECT_TRUE(readFile(path).starts_with("# VoxelForge")) << "a dangling link is followed";
}

// A sanitizer reserves far more memory than the cap.
#ifndef VOXELFORGE_SANITIZED
TEST_F(CommandLine, OversizedInputIsRefusedInLittleMemory) {
  const auto many = [](const std::string& item, int count) {
    std::string text;
    for (int index = 0; index < count; ++index) {
      text += item;
    }
    return text;
  };
  const auto capped = [](const Words& arguments, const std::string& input) {
    return run(
        Words{"sh", "-c", R"(ulimit -d 196608; exec "$@")", "sh"} + voxelforgeCommand(arguments),
        input);
  };
  std::string keys = "{";
  for (int index = 0; index < 600'000; ++index) {
    keys += '"' + std::to_string(index) + "\":0,";
  }
  const Words edits = {"audit", "--world", worldPath, "--edits=-"};
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {R"({"brushes": [)" + many("{},", 2'700'000) + "{}]}", "limit of 524288 values"},
      {R"({"brushes": [)" + many("{},", 500'000) + "{}]}", "1 to 1024 items"},
      {keys, "limit of 524288 values"},
      {R"({"metadata": )" + many("[", 8'000'000), "nested more than 48"},
      {"{" + many(many("\t", 999) + "\n", 8000) + "?", "tabs and line ends"},
      {"{" + many(many("\t", 999) + "\n", 1000) + "?", "double quotes"},
      {"{" + many(many(" ", 999) + "\n", 9000), "not closed within the limit"}};
  for (const auto& [input, cause] : refusals) {
    EXPECT_THAT(capped(edits, input), ExitsWith(1, cause));
  }

  const std::string leaf = R"({"op":"slab_void"})";
  const auto group = [&](const std::string& op, int count) {
    return R"({"op":"mask","ops":[)" + many(op + ",", count - 1) + op + "]}";
  };
  const std::string ops = group(group(group(leaf, 96), 96), 11);
  EXPECT_THAT(
      capped({"check", "-"}, R"({"schema_version":1,"seed":1,"strata":[{"ops":[)" + ops + "]}]}"),
      ExitsWith(1, "at most 96 ops"));
}
#endif

TEST_F(Check, SummarisesAWorld) {
  const std::string summary = outputOf(runVoxelforge({"check", worldPath}));
  const std::string fingerprint = VoxelForgeCore::formatHash(loadWorld().snapshot().fingerprint());
  EXPECT_THAT(summary, HasSubstr(fingerprint));
  EXPECT_THAT(summary, HasSubstr("-96 to 0"));
  EXPECT_THAT(outputOf(runVoxelforge({"check", worldPath, "--seed=8"})),
              Not(HasSubstr(fingerprint)));
}

TEST_F(Check, ListsNestedOpsByTheirIds) {
  const std::string world = R"({"schema_version": 1, "seed": 1, "strata": [{"ops": [
      {"op": "warp", "ops": [{"op": "room_graph", "id": "halls"}]}, {"op": "sdf_carve"}]}]})";
  EXPECT_THAT(outputOf(runVoxelforge({"check", "-"}, world)), HasSubstr("warp (halls), sdf_carve"));
}

TEST_F(Check, TheResolvedWorldIsAWorldFile) {
  const std::string resolved = outputOf(runVoxelforge({"check", worldPath, "--resolved"}));
  EXPECT_EQ(outputOf(runVoxelforge({"check", "-", "--resolved"}, resolved)), resolved);
}

TEST_F(Check, RefusalsNameTheFileAndThePlace) {
  const std::string wrong = directory.write(
      "wrong.json", R"({"schema_version": 1, "seed": 1, "strata": [{"archetype": "mase"}]})");
  EXPECT_THAT(runVoxelforge({"check", wrong}), ExitsWith(1, "wrong.json: strata[0].archetype"));
  EXPECT_THAT(runVoxelforge({"check", directory.file("none.json")}), ExitsWith(1, "No such file"));
  EXPECT_THAT(runVoxelforge({"check", directory.path()}), ExitsWith(1, "Is a directory"));
  EXPECT_THAT(runVoxelforge({"check", "/dev/zero"}), ExitsWith(1, "longer than the limit"));
  EXPECT_THAT(runVoxelforge({"check", "a\033[2J"}), ExitsWith(1, "a\\x1b[2J"));
}

}  // namespace
}  // namespace voxelforge::test
