// `plan` and `audit`, on the worlds that ship.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace voxelforge::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Plan = CliTest;
using Audit = CliTest;

TEST_F(Plan, TheShippedAssemblyIsWhatItsRecipeGives) {
  const std::string manifest = outputOf(runVoxelforge({"plan", "worlds/recipes/assembly.json"}));
  EXPECT_EQ(json::parse(manifest), json::parse(readFile("worlds/assembly.json"))["world_assembly"]);
  EXPECT_EQ(outputOf(runVoxelforge({"plan", "-"}, manifest)), manifest);
}

TEST_F(Plan, WritesNoManifestThatFailsAnAudit) {
  const std::string pads =
      R"({"family": "floating_islands", "recipe": {"seed": 1, "root_depth": 0.3}})";
  const Outcome refused = runVoxelforge({"plan", "-"}, pads);
  EXPECT_THAT(refused, ExitsWith(1, "FAIL  thickness of the cluster: the least is 0.30"));
  EXPECT_EQ(refused.out, "");
  outputOf(runVoxelforge({"plan", "-", "--min-depth=0.25", "--out", directory.file("a")}, pads));
  EXPECT_EQ(json::parse(readFile(directory.file("a")))["units_per_voxel"], 256);
}

TEST_F(Plan, RefusalsGiveThePath) {
  EXPECT_THAT(runVoxelforge({"plan", worldPath}), ExitsWith(1, "\"family\" is missing"));
  EXPECT_THAT(runVoxelforge({"plan", "-"}, R"({"family": "floating_islands"})"),
              ExitsWith(1, "stdin: recipe: the key \"seed\" is missing"));
  EXPECT_THAT(
      runVoxelforge({"plan", "-"}, R"({"family": "floating_islands", "recipe": {"sed": 1}})"),
      ExitsWith(1, "recipe.sed: unknown key; the nearest valid name is \"seed\""));
}

TEST_F(Audit, TheShippedWorldsPass) {
  for (const char* world : {"worlds/assembly.json", "worlds/island_cluster.json"}) {
    const Words lines = splitLines(outputOf(runVoxelforge({"audit", "--world", world})));
    EXPECT_THAT(lines, testing::ElementsAre(HasSubstr("pass  route"), HasSubstr("pass  bounds"),
                                            HasSubstr("pass  thickness")));
  }
  EXPECT_THAT(runOnWorld("audit", {}), ExitsWith(0, "no routes or manifests"));
}

TEST_F(Audit, ReportsWhereAnEditBreaksARoute) {
  const Words command = Words{"audit", "--world", "worlds/island_cluster.json"} +
                        withEdits(sphereLine("carve", "96,0,-104", 5));
  const Outcome broken = runVoxelforge(command);
  EXPECT_THAT(broken, ExitsWith(1, "1 of 3 audits failed"));
  EXPECT_THAT(broken.out, HasSubstr(R"(FAIL  route "0/island_cluster" is broken at 96,0,-99.5)"));
  EXPECT_EQ(runVoxelforge(command + Words{"--at=0"}).exitCode, 0);
}

}  // namespace
}  // namespace voxelforge::test
