// Coarse tiles and queries in a part of the demo world that is riddled with tunnels.
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"

namespace voxelforge::bench {
namespace {

/// In the caves, and under the downs.
constexpr core::Vec3d kPlace{600, 600, -300};
constexpr int kRemeshes = 40;

std::uint64_t hashOf(const core::WorldView& view, const core::TileKey& key) {
  std::string error;
  return view.generateSurface(key, {}, error).value().hash;
}

void measureTile(const core::TileKey& key, int count, Table& table) {
  const std::vector<core::EditBrush> digs = drilledDigs(count + kRemeshes, boxOf(key));
  core::World world = demoWorldWith(std::span(digs).first(count));
  std::uint64_t hash = 0;
  const auto mesh = [&] { hash = hashOf(world, key); };
  const std::string name = fmt::format("A level-{} tile over {} drilled brushes", key.lod, count);
  table.add(name + ", cold", 1e3 * threadSecondsOf(mesh), "ms");

  std::vector<double> seconds;
  for (const core::EditBrush& brush : std::span(digs).subspan(count)) {
    dig(world, brush);
    seconds.push_back(threadSecondsOf(mesh));
  }
  if (hash != hashOf(demoWorldWith(digs), key)) {
    throw std::runtime_error("a remeshed tile differs from a fresh one");
  }
  table.add(name + ", after one more", 1e3 * medianOf(seconds), "ms");
}

/// Queries start inside the tunnels.
void measureQueries(int count, Table& table) {
  const std::vector<core::EditBrush> digs = drilledDigs(count, boxOf(core::tileAt(kPlace, 4)));
  const core::World world = demoWorldWith(digs);
  std::vector<double> points;
  std::vector<double> rays;
  for (std::size_t index = 0; index < digs.size(); index += 1 + digs.size() / 200) {
    const core::Vec3d& start = digs[index].a;
    bool isSolid = false;
    points.push_back(threadSecondsOf([&] { isSolid = world.isSolidAt(start); }));
    rays.push_back(threadSecondsOf([&] {
      world.firstSolidAlongSegment(start, {start.x + 40, start.y + 40, start.z + 30}, 0.5);
    }));
    if (isSolid) {
      throw std::runtime_error("a tunnel is solid");
    }
  }
  table.add(fmt::format("A point among {} drilled brushes", count), 1e6 * medianOf(points), "µs");
  table.add(fmt::format("A 64-voxel ray among {} drilled brushes", count), 1e6 * medianOf(rays),
            "µs");
}

}  // namespace

void measureDrilledTiles(const Settings& settings, Table& table) {
  for (int lod = 1; lod <= 4; ++lod) {
    const core::TileKey key = core::tileAt(kPlace, lod);
    const core::World unedited(loadDemoWorld());
    table.add(fmt::format("A level-{} tile of the demo's caves, unedited", lod),
              1e3 * threadSecondsOf([&] { hashOf(unedited, key); }), "ms");
    for (const int count : {1'000, 10'000, 100'000}) {
      measureTile(key, settings.scaled(count), table);
    }
  }
  for (const int count : {1'000, 10'000, 100'000}) {
    measureQueries(settings.scaled(count), table);
  }
}

}  // namespace voxelforge::bench
