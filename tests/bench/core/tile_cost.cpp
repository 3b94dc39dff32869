// Tile cost: the CPU time of the real `voxelforge tiles` on one thread over a fixed box, divided by
// the tiles that have triangles, in yardsticks.
#include <algorithm>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/yardstick.h"
#include "tests/support/process.h"

namespace voxelforge::bench {
namespace {

/// Alternates the two jobs, so that both see the machine in the same states.
double tileCost(const test::Words& source, int runs) {
  using test::operator+;
  double cpuSeconds = std::numeric_limits<double>::infinity();
  double yardstickSeconds = cpuSeconds;
  double meshed = 0;
  for (int attempt = 0; attempt < runs; ++attempt) {
    yardstickSeconds = std::min(yardstickSeconds, measureYardstickSeconds());
    const test::Outcome outcome = test::runVoxelforge(
        test::Words{"tiles", "--threads", "1", "--box=-256,-256,-256,256,256,-32"} + source);
    if (outcome.exitCode != 0) {
      throw std::runtime_error(outcome.err);
    }
    cpuSeconds = std::min(cpuSeconds, outcome.cpuSeconds);
    meshed = static_cast<double>(
        std::ranges::count_if(test::splitLines(outcome.out), [](const std::string& line) {
          return line.find(R"("triangles":0,)") == std::string::npos;
        }));
  }
  return cpuSeconds / meshed / yardstickSeconds;
}

}  // namespace

void measureTileCost(const Settings& settings, Table& table) {
  for (const std::string archetype :
       {"crystal_chamber", "flat_plain", "maze", "vertical_shafts", "floating_islands",
        "surface_world", "underwater", "tunnel_network"}) {
    double worst = 0;
    for (const std::int64_t seed : settings.seeds) {
      worst = std::max(worst, tileCost({"--world", "worlds/" + archetype + ".json", "--seed",
                                        std::to_string(seed)},
                                       settings.runs));
    }
    const bool hasTunnels = archetype == "underwater" || archetype == "tunnel_network";
    table.add(fmt::format("Tile cost, `{}`, worst seed", archetype), worst, "yardsticks",
              atMost(hasTunnels ? 0.10 : 0.07));
  }
}

}  // namespace voxelforge::bench
