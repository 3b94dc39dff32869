#pragma once

#include <string>

#include <gmock/gmock.h>

#include "VoxelForgeCore/world.h"
#include "tests/support/process.h"

namespace voxelforge::test {

/// Matches an Outcome with this exit code whose stderr holds the text.
MATCHER_P2(ExitsWith, exitCode, text, "") {
  *result_listener << "exit code " << arg.exitCode << ", stderr: " << arg.err;
  return arg.exitCode == exitCode && arg.err.find(text) != std::string::npos;
}

/// Runs the real binary on a one-stratum world, above which there is only air.
class CliTest : public testing::Test {
 protected:
  static constexpr const char* kWorld =
      R"({"schema_version": 1, "name": "Test", "seed": 7, "streaming": {"lod_count": 3},
          "strata": [{"archetype": "maze", "height_chunks": 3}]})";

  static std::string sphereLine(const std::string& operation, const std::string& centre, int radius,
                                const std::string& members = "") {
    return "{" + members + R"("brushes":[{"shape":"sphere","operation":")" + operation +
           R"(","a":[)" + centre + R"(],"radius":)" + std::to_string(radius) + "}]}\n";
  }

  static VoxelForgeCore::World loadWorld() {
    std::string error;
    return VoxelForgeCore::World(
        VoxelForgeCore::ResolvedWorldSnapshot::FromJson(kWorld, error).value());
  }

  /// Runs a command on the world.
  Outcome runOnWorld(const std::string& command, const Words& arguments,
                     const std::string& input = "") const {
    return runVoxelforge(Words{command, "--world", worldPath} + arguments, input);
  }

  /// The options that apply an edit file with this text.
  Words withEdits(const std::string& text) const {
    return {"--edits", directory.write("edits.jsonl", text)};
  }

  static std::string outputOf(const Outcome& outcome) {
    EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
    return outcome.out;
  }

  TempDir directory;
  std::string worldPath = directory.write("world.json", kWorld);
};

}  // namespace voxelforge::test
