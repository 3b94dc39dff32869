// What tiles cost, by the real `voxelforge tiles` over a box in a world of one stratum. A cost is
// the time of the whole run, empty tiles included, divided by the tiles that have triangles.
// Each time is the median of a fixed number of trials, which alternate with those it is compared
// to.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"
#include "tests/bench/yardstick.h"
#include "tests/support/process.h"

namespace voxelforge::bench {
namespace {

using test::Words;
using test::operator+;

constexpr const char* kArchetypes[] = {"crystal_chamber", "flat_plain",       "maze",
                                       "vertical_shafts", "floating_islands", "surface_world",
                                       "underwater",      "tunnel_network"};

/// One command line, and the times of its trials.
class Job {
 public:
  /// The box spans the stratum but for its top chunk. At scale 1 it reaches `reachTiles` each way.
  Job(const Words& source, int lod, int reachTiles, double scale, int threads = 1) {
    const auto tiles = std::max(1L, std::lround(reachTiles * std::sqrt(scale)));
    arguments_ = Words{"tiles",
                       "--threads",
                       std::to_string(threads),
                       "--lod",
                       std::to_string(lod),
                       fmt::format("--box=-{0},-{0},-256,{0},{0},-32", tiles * (32 << lod))} +
                 source;
  }

  /// Starts up, and meshes nothing.
  static Job idle(const Words& source) {
    return Job(Words{"tiles", "--box=0,0,99,1,1,100"} + source);
  }

  void run() {
    const auto start = std::chrono::steady_clock::now();
    test::Outcome outcome = test::runVoxelforge(arguments_);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (outcome.exitCode != 0) {
      throw std::runtime_error(outcome.err);
    }
    wallSeconds_.push_back(elapsed.count());
    cpuSeconds_.push_back(outcome.cpuSeconds);
    output = std::move(outcome.out);
  }

  double meshedCount() const {
    const auto count = std::ranges::count_if(test::splitLines(output), [](const std::string& line) {
      return line.find(R"("triangles":0,)") == std::string::npos;
    });
    return static_cast<double>(count);
  }

  double cpuSeconds() const { return medianOf(cpuSeconds_); }
  double wallSeconds() const { return medianOf(wallSeconds_); }

  std::string output;

 private:
  explicit Job(Words arguments) : arguments_(std::move(arguments)) {}

  Words arguments_;
  std::vector<double> cpuSeconds_;
  std::vector<double> wallSeconds_;
};

/// Takes turns, so that all the jobs see the machine in the same states.
template <typename... Jobs>
void runInTurn(int runs, Jobs&... jobs) {
  for (int attempt = 0; attempt < runs; ++attempt) {
    (jobs.run(), ...);
  }
}

struct Yardstick {
  void run() { seconds.push_back(measureYardstickSeconds()); }

  std::vector<double> seconds;
};

/// The options for an archetype's worlds on each seed: its file under worlds/, and a bare stratum,
/// which has no open sky.
std::vector<Words> sourcesOf(const std::string& archetype, const Settings& settings,
                             const test::TempDir& directory) {
  const std::string bare = directory.write(
      archetype + ".json",
      fmt::format(R"({{"schema_version": 1, "seed": 0, "strata": [{{"archetype": "{}"}}]}})",
                  archetype));
  std::vector<Words> sources;
  for (const std::string& world : {"worlds/" + archetype + ".json", bare}) {
    for (const std::int64_t seed : settings.seeds) {
      sources.push_back({"--world", world, "--seed", std::to_string(seed)});
    }
  }
  return sources;
}

}  // namespace

void measureTileCost(const Settings& settings, Table& table) {
  const test::TempDir directory;
  for (const std::string archetype : kArchetypes) {
    double worst = 0;
    for (const Words& source : sourcesOf(archetype, settings, directory)) {
      Yardstick yardstick;
      Job job(source, 0, 8, settings.scale);
      runInTurn(settings.runs, yardstick, job);
      worst = std::max(worst, job.cpuSeconds() / job.meshedCount() / medianOf(yardstick.seconds));
    }
    const bool hasTunnels = archetype == "underwater" || archetype == "tunnel_network";
    table.add(fmt::format("Tile cost, `{}`, worst seed", archetype), worst, "yardsticks",
              atMost(hasTunnels ? 0.10 : 0.07));
  }
}

void measureTileThreads(const Settings& settings, Table& table) {
  const test::TempDir directory;
  for (const std::string archetype : kArchetypes) {
    // Over the box of the tile cost, start-up would be a tenth of the run.
    const Words source = sourcesOf(archetype, settings, directory).front();
    Job one(source, 0, 24, settings.scale);
    Job two(source, 0, 24, settings.scale, 2);
    runInTurn(settings.runs, one, two);
    if (one.output != two.output) {
      throw std::runtime_error("two threads gave other tiles than one");
    }
    table.add(fmt::format("Two threads against one, `{}`", archetype),
              one.wallSeconds() / two.wallSeconds(), "×", atLeast(1.8));
  }
}

void measureTileLevels(const Settings& settings, Table& table) {
  const test::TempDir directory;
  for (const std::string archetype : kArchetypes) {
    double worstThird = 0;
    double worstFourth = 0;
    for (const Words& source : sourcesOf(archetype, settings, directory)) {
      Job idle = Job::idle(source);
      Job fine(source, 0, 8, settings.scale);
      Job third(source, 3, 4, settings.scale);
      Job fourth(source, 4, 3, settings.scale);
      runInTurn(settings.runs, idle, fine, third, fourth);
      const auto costOf = [&](const Job& job) {
        return (job.cpuSeconds() - idle.cpuSeconds()) / job.meshedCount();
      };
      worstThird = std::max(worstThird, costOf(third) / costOf(fine));
      worstFourth = std::max(worstFourth, costOf(fourth) / costOf(fine));
    }
    table.add(fmt::format("A level-3 tile against level 0, `{}`, worst seed", archetype),
              worstThird, "×", atMost(10));
    table.add("The same at level 4", worstFourth, "×");
  }
}

}  // namespace voxelforge::bench
