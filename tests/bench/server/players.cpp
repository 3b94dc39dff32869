// What players see of a real server, with `voxelforge load` on the same machine.
#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"
#include "tests/bench/server/game_server.h"

namespace voxelforge::bench {
namespace {

using std::to_string;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A small scale also shortens a run, but a large one does not lengthen it.
int playSeconds(const Settings& settings, int seconds) {
  return std::min(seconds, settings.scaled(seconds));
}

struct Costs {
  double serverCores{};
  double loadCores{};
  double bytesPerSecond{};
};

/// Over the next seconds of a run, less the last, in which it may end.
Costs costsOf(GameServer& server, const Load& load, const char* method, int seconds) {
  const auto read = [&] {
    return Costs{server.usage().cpuSeconds, load.usage().cpuSeconds, server.sentBytes(method)};
  };
  const Clock::time_point start = Clock::now();
  const Costs before = read();
  std::this_thread::sleep_for(Seconds(std::max(0.1, seconds - 1.0)));
  const Costs after = read();
  const double elapsed = Seconds(Clock::now() - start).count();
  return {(after.serverCores - before.serverCores) / elapsed,
          (after.loadCores - before.loadCores) / elapsed,
          (after.bytesPerSecond - before.bytesPerSecond) / elapsed};
}

/// Gathers the figures of several trials, and reports the median of each.
class Trials {
 public:
  void add(const std::string& measure, double figure, const std::string& unit, Target target = {}) {
    const auto found = std::ranges::find(rows_, measure, &Row::measure);
    (found != rows_.end() ? *found : rows_.emplace_back(Row{measure, unit, target}))
        .figures.push_back(figure);
  }

  static void run(const Settings& settings, Table& table, void (*trial)(const Settings&, Trials&)) {
    Trials trials;
    for (int count = 0; count < settings.runs; ++count) {
      trial(settings, trials);
    }
    for (const Row& row : trials.rows_) {
      table.add(row.measure, medianOf(row.figures), row.unit, row.target);
    }
  }

 private:
  struct Row {
    std::string measure;
    std::string unit;
    Target target;
    std::vector<double> figures;
  };

  std::vector<Row> rows_;
};

void tryEditLatency(const Settings& settings, Trials& trials) {
  GameServer server;
  const LoadFigures played = Load(server, {"--players=2", "--edit-rate=5", "--duration",
                                           to_string(playSeconds(settings, 15)) + "s"})
                                 .finish();
  trials.add("An edit to its mesh at another client: p50", played.at("/mesh_ms/p50"), "ms",
             atMost(10));
  trials.add("An edit to its mesh at another client: p99", played.at("/mesh_ms/p99"), "ms");
}

void tryCrowd(const Settings& settings, Trials& trials) {
  const int players = std::max(2, settings.scaled(200));
  const int groups = std::min(players / 2, settings.scaled(20));
  const int seconds = playSeconds(settings, 30);
  GameServer server;
  Load load(server, {"--players", to_string(players), "--groups", to_string(groups), "--duration",
                     to_string(seconds) + "s", "--timeout=10m"});
  const Costs costs = costsOf(server, load, "StreamView", seconds);
  const LoadFigures played = load.finish();

  const std::string name = fmt::format("{} players in {} groups: ", players, groups);
  trials.add(name + "edit to a neighbour's mesh, p99", played.at("/mesh_ms/p99"), "ms",
             atMost(100));
  trials.add(name + "edit to a neighbour's mesh, p50", played.at("/mesh_ms/p50"), "ms");
  trials.add(name + "the server's peak memory", server.usage().peakMegabytes, "MB", atMost(1000));
  trials.add(name + "the server's CPU", costs.serverCores, "cores", atMost(0.4));
  trials.add(name + "the players' own CPU", costs.loadCores, "cores");
  trials.add(name + "tiles sent to each", costs.bytesPerSecond / players / 1000, "kB/s",
             atMost(70));
  trials.add(name + "all joining at once", load.joined().at("/view_ms/max") / 1000, "s");
}

void tryWatchers(const Settings& settings, Trials& trials) {
  const int watchers = settings.scaled(1000);
  const int seconds = playSeconds(settings, 15);
  GameServer server;
  Load load(server, {"--players=5", "--groups=5", "--edit-rate=20", "--lod-count=1", "--watchers",
                     to_string(watchers), "--duration", to_string(seconds) + "s"});
  const Costs costs = costsOf(server, load, "WatchEdits", seconds);
  const LoadFigures played = load.finish();

  const std::string name = fmt::format("{} log watchers at 100 edits/s: ", watchers);
  trials.add(name + "p99", played.at("/log_ms/p99"), "ms", atMost(150));
  trials.add(name + "the server's CPU", costs.serverCores, "cores");
  trials.add(name + "the watchers' own CPU", costs.loadCores, "cores");
}

}  // namespace

void measureIdleServer(const Settings& settings, Table& table) {
  std::vector<double> seconds;
  double megabytes = 0;
  for (int run = 0; run < settings.runs; ++run) {
    const test::TempDir files;
    const Clock::time_point start = Clock::now();
    test::Serve serve({"--world", "worlds/demo.json", "--data", files.file("data")});
    serve.address();
    seconds.push_back(Seconds(Clock::now() - start).count());
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    megabytes = std::max(megabytes, usageOf(serve.process.id()).peakMegabytes);
  }
  table.add("Idle server: ready", medianOf(seconds), "s", atMost(0.5));
  table.add("Idle server: memory", megabytes, "MB", atMost(60));
}

void measureJoin(const Settings& settings, Table& table) {
  for (const auto& [place, around] :
       {std::pair{"on the surface", "0,0,-120"}, std::pair{"in the caves", "0,0,-380"},
        std::pair{"in the maze", "0,0,-830"}}) {
    std::vector<double> near;
    std::vector<double> whole;
    for (int run = 0; run < settings.runs; ++run) {
      GameServer server;
      Load load(server, {"--players=1", "--duration=0", "--center", around});
      load.finish();
      near.push_back(load.joined().at("/level_0_ms/max"));
      whole.push_back(load.joined().at("/view_ms/max"));
    }
    table.add(fmt::format("Cold join {}: all 216 level-0 tiles", place), medianOf(near), "ms",
              atMost(100));
    table.add(fmt::format("Cold join {}: the whole view", place), medianOf(whole), "ms",
              atMost(2000));
  }
}

void measureEditLatency(const Settings& settings, Table& table) {
  Trials::run(settings, table, tryEditLatency);
}

void measureCrowd(const Settings& settings, Table& table) {
  Trials::run(settings, table, tryCrowd);
}

void measureWatchers(const Settings& settings, Table& table) {
  Trials::run(settings, table, tryWatchers);
}

void measureDrilling(const Settings& settings, Table& table) {
  const int seconds = std::max(4, settings.scaled(600));
  GameServer server;
  Load load(server, {"--players=4", "--edit-rate=10", "--duration", to_string(seconds) + "s"});
  const Clock::time_point start = Clock::now();
  const double joinBytes = server.sentBytes("StreamView");
  const auto memoryAt = [&](double share) {
    std::this_thread::sleep_until(start + Seconds(seconds * share));
    return server.usage().residentMegabytes;
  };
  const double halfway = memoryAt(0.5);
  const double atEnd = memoryAt(1);
  const double bytes = server.sentBytes("StreamView") - joinBytes;
  const LoadFigures played = load.finish();

  const std::string name = fmt::format("4 players drilling for {} s: ", seconds);
  table.add(name + "edits accepted", played.at("/accepted"), "");
  table.add(name + "edits refused", played.at("/refused") + played.at("/unknown"), "", atMost(0));
  table.add(name + "memory at the end", atEnd, "MB");
  table.add(name + "its growth in the second half", 100 * (atEnd / halfway - 1), "%", atMost(10));
  table.add(name + "tiles sent to each", bytes / seconds / 4 / 1000, "kB/s", atMost(120));
  table.add(name + "edit to a neighbour's mesh, p99", played.at("/mesh_ms/p99"), "ms");
}

}  // namespace voxelforge::bench
