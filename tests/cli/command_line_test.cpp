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

TEST_F(Check, SummarisesAWorld) {
  const std::string summary = outputOf(runVoxelforge({"check", worldPath}));
  const std::string fingerprint = VoxelForgeCore::formatHash(loadWorld().snapshot().fingerprint());
  EXPECT_THAT(summary, HasSubstr(fingerprint));
  EXPECT_THAT(summary, HasSubstr("-96 to 0"));
  EXPECT_THAT(outputOf(runVoxelforge({"check", worldPath, "--seed=8"})),
              Not(HasSubstr(fingerprint)));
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
