// Joining a server of the demo world whose store is long.
#include <stdexcept>

#include <fmt/format.h>

#include "server/base/boxes.h"
#include "server/base/stopwatch.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/server/player.h"

namespace voxelforge::bench {
namespace {

using Digs = std::span<const core::EditBrush>;

/// Scattered on every side of the view's level-0 tiles, and right up to them.
std::vector<core::EditBrush> digsAround(const core::Vec3d& place, int count) {
  std::vector<core::EditBrush> digs = scatteredDigs(count, cubeAround(place, 1500));
  std::erase_if(digs, [&](const core::EditBrush& brush) {
    return server::meets({brush.a, brush.a}, cubeAround(place, 160));
  });
  return digs;
}

core::Vec3d landmark() { return loadDemoWorld().configuration().strata[0].landmark; }

/// Some starts, each with one join.
struct Visits {
  void add(const std::string& directory, client::Mode mode, std::uint64_t sequence) {
    const client::View view{.viewpointsVoxels = {landmark()}};
    test::Serve server(demoServing(directory));
    const std::string address = server.address();

    const server::Stopwatch joining;
    Player player(address, mode, view);
    player.awaitView(sequence);
    joinSeconds.push_back(joining.seconds());
    viewHash = player.viewHash();
  }

  std::vector<double> joinSeconds;
  std::uint64_t viewHash = 0;
};

/// The CPU time of the view's level-0 tiles with the edits, over that without them.
double fineTileRatio(Digs digs, int runs) {
  const core::World edited = demoWorldWith(digs);
  const core::World unedited(edited.snapshot());
  std::vector<core::TileKey> keys = edited.desiredTiles(landmark());
  std::erase_if(keys, [](const core::TileKey& key) { return key.lod > 0; });
  const auto secondsIn = [&](const core::World& world) {
    return threadSecondsOf([&] {
      for (const core::TileKey& key : keys) {
        std::string error;
        world.generateTile(key, {}, error).value();
      }
    });
  };
  std::vector<double> with;
  std::vector<double> without;
  for (int attempt = 0; attempt < 3 * runs; ++attempt) {
    with.push_back(secondsIn(edited));
    without.push_back(secondsIn(unedited));
  }
  return medianOf(with) / medianOf(without);
}

void measureLocalJoinWith(const std::string& where, Digs digs, int runs, Table& table) {
  const test::TempDir files;
  writeStore(files.file("data"), digs);
  Visits local;
  for (int attempt = 0; attempt < runs; ++attempt) {
    local.add(files.file("data"), client::Mode::local, digs.size());
  }
  Visits streamed;
  streamed.add(files.file("data"), client::Mode::streamed, digs.size());
  if (local.viewHash != streamed.viewHash) {
    throw std::runtime_error("the local view differs from the streamed one");
  }
  table.add(fmt::format("A local-mode join with {} edits {}", digs.size(), where),
            medianOf(local.joinSeconds), "s", atMost(3));
}

}  // namespace

void measureLongLog(const Settings& settings, Table& table) {
  const std::vector<core::EditBrush> digs = digsElsewhere(settings.scaled(1'000'000));
  const test::TempDir files;
  writeStore(files.file("long"), digs);
  Visits edited;
  Visits unedited;
  for (int attempt = 0; attempt < settings.runs; ++attempt) {
    edited.add(files.file("long"), client::Mode::streamed, digs.size());
    unedited.add(files.file("empty"), client::Mode::streamed, 0);
  }
  if (edited.viewHash != unedited.viewHash) {
    throw std::runtime_error("edits elsewhere changed the view");
  }
  table.add(fmt::format("With {} edits elsewhere: a level-0 tile", digs.size()),
            fineTileRatio(digs, settings.runs), "×", atMost(1.2));
  table.add("With as many all around it: a level-0 tile",
            fineTileRatio(digsAround(landmark(), settings.scaled(1'000'000)), settings.runs), "×",
            atMost(1.2));
  table.add("With those edits elsewhere: a streamed join",
            medianOf(edited.joinSeconds) / medianOf(unedited.joinSeconds), "×", atMost(1.2));
}

void measureLocalJoin(const Settings& settings, Table& table) {
  const int count = settings.scaled(100'000);
  measureLocalJoinWith("elsewhere", digsElsewhere(count), settings.runs, table);
  core::VoxelBox around = cubeAround(landmark(), 256);
  around.high.z = landmark().z;
  measureLocalJoinWith("drilled around the player", drilledDigs(count, around), settings.runs,
                       table);
}

}  // namespace voxelforge::bench
