// One `voxelforge edit` pipelines digs into a server on SQLite, throughout the demo's strata.
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/server/player.h"

namespace voxelforge::bench {
namespace {

constexpr core::VoxelBox kUnderground{{-2000, -2000, -2000}, {2000, 2000, -150}};
constexpr std::size_t kCheckedEntries = 100;

/// Holds the log's last yields to those of the core alone.
void checkYields(test::Serve& server, std::span<const core::EditBrush> digs) {
  const std::size_t skipped = digs.size() - std::min(digs.size(), kCheckedEntries);
  core::World world = demoWorldWith(digs.first(skipped));
  const test::Words lines =
      test::splitLines(server.run({"log", "--from", std::to_string(skipped + 1)}).out);
  for (const core::EditBrush& brush : digs.subspan(skipped)) {
    std::string error;
    const core::LogLine line =
        core::parseLogLine(lines.at(world.sequence() - skipped), error).value();
    if (line.yields.value_or(core::Yields()) != world.measureYields({&brush, 1})) {
      throw std::runtime_error("an entry has the wrong yields");
    }
    dig(world, brush);
  }
}

double editsPerSecond(std::span<const core::EditBrush> digs, int runs) {
  std::vector<double> seconds;
  for (int attempt = 0; attempt < runs; ++attempt) {
    const test::TempDir files;
    test::Serve server(demoServing(files.file("data")));
    seconds.push_back(submitAll(server, digs));
    checkYields(server, digs);
  }
  return static_cast<double>(digs.size()) / medianOf(seconds);
}

}  // namespace

void measureDurableEdits(const Settings& settings, Table& table) {
  const int count = settings.scaled(30'000);
  table.add(fmt::format("Durable radius-3 edits, pipelined: {} scattered", count),
            editsPerSecond(scatteredDigs(count, kUnderground), settings.runs), "/s", atLeast(5000));
  table.add(fmt::format("Durable radius-3 edits, pipelined: {} along tunnels", count),
            editsPerSecond(drilledDigs(count, kUnderground), settings.runs), "/s", atLeast(5000));
}

}  // namespace voxelforge::bench
