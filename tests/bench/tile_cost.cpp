// Measures tile cost: the CPU time of the real `voxelforge tiles` on one thread over a fixed box,
// divided by the tiles that have triangles, in yardsticks.
#include <algorithm>
#include <cstdio>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/yardstick.h"
#include "tests/support/process.h"

namespace voxelforge::test {
namespace {

constexpr const char* kUsage =
    "Usage: tile_cost [--runs=N] [--seed=N]... (ARCHETYPE | WORLD.json)...\n"
    "Prints the tile cost of each world for each seed, as the best of N runs (default: 5).\n"
    "Without --seed, an archetype gets seed 1 and a file keeps its own.\n";

struct Measurement {
  double cpuSeconds = std::numeric_limits<double>::infinity();
  double yardstickSeconds = std::numeric_limits<double>::infinity();
  Words lines;
};

/// Alternates the two jobs, so that both see the machine in the same states.
Measurement measure(const Words& source, int runs) {
  Measurement best;
  for (int attempt = 0; attempt < runs; ++attempt) {
    best.yardstickSeconds = std::min(best.yardstickSeconds, measureYardstickSeconds());
    const Outcome outcome = runVoxelforge(
        Words{"tiles", "--threads", "1", "--box=-256,-256,-256,256,256,-32"} + source);
    if (outcome.exitCode != 0) {
      throw std::runtime_error(outcome.err);
    }
    best.cpuSeconds = std::min(best.cpuSeconds, outcome.cpuSeconds);
    best.lines = splitLines(outcome.out);
  }
  return best;
}

void report(const std::string& world, const std::string& seed, const Measurement& best) {
  const auto countLinesWith = [&](const char* text) {
    return static_cast<double>(std::ranges::count_if(
        best.lines, [&](const std::string& line) { return line.find(text) != std::string::npos; }));
  };
  const double empty = countLinesWith(R"("triangles":0,)");
  const double meshed = static_cast<double>(best.lines.size()) - empty;
  const std::string skipped =
      empty > 0 ? fmt::format("{:.0f}%", 100 * countLinesWith(R"("skipped":true)") / empty) : "-";
  fmt::print("{:<28}{:>8}{:>11.3f}{:>9.0f}{:>14.2f}{:>14}{:>15}\n", world, seed,
             best.cpuSeconds / meshed / best.yardstickSeconds, best.cpuSeconds * 1000,
             best.yardstickSeconds * 1000, fmt::format("{}/{}", meshed, best.lines.size()),
             skipped);
  std::fflush(stdout);
}

int runBenchmark(const Words& arguments) {
  Words worlds;
  Words seeds;
  int runs = 5;
  for (const std::string& argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--seed=")) {
      seeds.push_back(value);
    } else if (argument.starts_with("--runs=")) {
      runs = std::atoi(value.c_str());
    } else {
      worlds.push_back(argument);
    }
  }
  const auto isOption = [](const std::string& word) { return word.starts_with('-'); };
  if (worlds.empty() || runs < 1 || std::ranges::any_of(worlds, isOption)) {
    std::fputs(kUsage, stderr);
    return 2;
  }

  fmt::print("{:<28}{:>8}{:>11}{:>9}{:>14}{:>14}{:>15}\n", "world", "seed", "tile cost", "CPU ms",
             "yardstick ms", "meshed tiles", "empty skipped");
  const TempDir directory;
  for (const std::string& world : worlds) {
    const std::string path =
        world.ends_with(".json")
            ? world
            : directory.write("world.json", R"({"schema_version":1,"seed":1,"strata":[)"
                                            R"({"archetype":")" +
                                                world + R"("}]})");
    if (seeds.empty()) {
      report(world, path == world ? "own" : "1", measure({"--world", path}, runs));
    }
    for (const std::string& seed : seeds) {
      report(world, seed, measure({"--world", path, "--seed", seed}, runs));
    }
  }
  return 0;
}

}  // namespace
}  // namespace voxelforge::test

int main(int argc, char** argv) {
  try {
    return voxelforge::test::runBenchmark({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
}
