// An edit and its remesh in a tile of the demo's surface, before and after 10,000 others there.
#include <stdexcept>

#include <fmt/format.h>

#include "server/base/stopwatch.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/server/player.h"

namespace voxelforge::bench {
namespace {

/// A time is the median of this many edits in a row.
constexpr int kTimedEdits = 15;

using Digs = std::span<const core::EditBrush>;

/// `editAndRemesh` gives the seconds that it took; `fill` adds the edits in between.
void addRows(const std::string& name, Digs digs, Table& table, auto editAndRemesh, auto fill) {
  const auto medianFor = [&](Digs some) {
    std::vector<double> seconds;
    for (const core::EditBrush& brush : some) {
      seconds.push_back(editAndRemesh(brush));
    }
    return medianOf(seconds);
  };
  const double first = medianFor(digs.first(kTimedEdits));
  fill(digs.subspan(kTimedEdits, digs.size() - std::size_t{2} * kTimedEdits));
  const double next = medianFor(digs.last(kTimedEdits));
  table.add(fmt::format("{}: {:.2f} ms, then {:.2f} ms", name, 1e3 * first, 1e3 * next),
            next / first, "×", atMost(3));
}

/// The edit's yields, the edit, and the tile's mesh.
void measureInCore(const std::string& name, const core::TileKey& key, Digs digs, Table& table) {
  core::World world(loadDemoWorld());
  const auto admit = [&](const core::EditBrush& brush) {
    world.measureYields({&brush, 1});
    dig(world, brush);
  };
  const auto editAndRemesh = [&](const core::EditBrush& brush) {
    return threadSecondsOf([&] {
      admit(brush);
      std::string error;
      world.generateTile(key, {}, error).value();
    });
  };
  addRows(name + ", in the core", digs, table, editAndRemesh,
          [&](Digs some) { std::ranges::for_each(some, admit); });
  const auto indexCountAt = [&](std::uint64_t sequence) {
    std::string error;
    return static_cast<double>(
        world.at(sequence).generateTile(key, {}, error).value().indices.size());
  };
  table.add(name + ": the tile's triangles",
            indexCountAt(world.sequence()) / indexCountAt(kTimedEdits), "×");
}

/// From submitting the edit until the client shows every tile that it changed.
void measureServed(const std::string& name, const core::Vec3d& place, Digs digs, Table& table) {
  const test::TempDir files;
  test::Serve server(demoServing(files.file("data")));
  const client::View view{.viewpointsVoxels = {place}};
  Player player(server.address(), client::Mode::streamed, view);
  std::uint64_t sequence = 0;
  player.awaitView(sequence);
  const auto editAndRemesh = [&](const core::EditBrush& brush) {
    const server::Stopwatch stopwatch;
    player.submit(brush);
    player.awaitView(++sequence);
    return stopwatch.seconds();
  };
  addRows(name + ", served", digs, table, editAndRemesh, [&](Digs some) {
    submitAll(server, some);
    player.awaitView(sequence += some.size());
  });
  Player fresh(server.address(), client::Mode::local, view);
  fresh.awaitView(sequence);
  if (fresh.viewHash() != player.viewHash()) {
    throw std::runtime_error("the streamed view differs from one meshed afresh");
  }
}

}  // namespace

void measureCrowdedTile(const Settings& settings, Table& table) {
  const core::TileKey key = core::tileAt(loadDemoWorld().configuration().strata[0].landmark, 0);
  const core::Vec3d corner = boxOf(key).low;
  const core::Vec3d centre{corner.x + 16, corner.y + 16, corner.z + 16};
  const int count = settings.scaled(10'000);
  for (const auto& [where, spread] : {std::pair("all over a tile", 14), {"in one spot", 1}}) {
    const std::vector<core::EditBrush> digs =
        churningDigs(count + 2 * kTimedEdits, cubeAround(centre, spread));
    const std::string name = fmt::format("{} edits {}", count, where);
    measureInCore(name, key, digs, table);
    measureServed(name, centre, digs, table);
  }
}

}  // namespace voxelforge::bench
