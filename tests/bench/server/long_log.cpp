// Joining a server of the demo world whose store is long.
#include <malloc.h>

#include <fstream>
#include <stdexcept>

#include <fmt/format.h>

#include "server/base/boxes.h"
#include "server/base/stopwatch.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/core/mine.h"
#include "tests/bench/server/game_server.h"
#include "tests/bench/server/player.h"
#include "tests/bench/server/usage.h"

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

/// The memory is that of this whole process, whose peak is reset just before the join.
void measureLocalJoinInMine(const std::string& directory, int count, double depthMetres,
                            Table& table) {
  core::Vec3d viewpoint = landmark();
  viewpoint.z -= 4 * depthMetres;
  const client::View view{.viewpointsVoxels = {viewpoint}};
  test::Serve server(demoServing(directory));
  const std::string address = server.address();
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  const double clientSeconds = usageOf(getpid()).cpuSeconds;
  const double serverSeconds = usageOf(server.process.id()).cpuSeconds;
  Player local(address, client::Mode::local, view);
  local.awaitView(count);
  const Usage client = usageOf(getpid());
  const std::string name =
      fmt::format("A local-mode join {} m down a mine of {} digs", depthMetres, count);
  table.add(name + ": the client's CPU", client.cpuSeconds - clientSeconds, "s");
  table.add(name + ": the server's CPU", usageOf(server.process.id()).cpuSeconds - serverSeconds,
            "s");
  table.add(name + ": brushes", sentBytesOf(server, "WatchArea") / 1e6, "MB", atMost(5));
  table.add(name + ": the server's tiles", sentBytesOf(server, "GetTile") / 1e6, "MB");
  table.add(name + ": peak memory", client.peakMegabytes, "MB", atMost(200));

  Player streamed(address, client::Mode::streamed, view);
  streamed.awaitView(count);
  if (local.viewHash() != streamed.viewHash()) {
    throw std::runtime_error("the local view differs from the streamed one");
  }
  table.add("A streamed join there", sentBytesOf(server, "StreamView") / 1e6, "MB");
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
  const test::TempDir files;
  const int digCount = settings.scaled(1'000'000);
  writeStore(files.file("mine"), mineDigs(digCount, landmark()));
  for (const double depthMetres : {0, 150}) {
    measureLocalJoinInMine(files.file("mine"), digCount, depthMetres, table);
  }
  const int count = settings.scaled(100'000);
  measureLocalJoinWith("elsewhere", digsElsewhere(count), settings.runs, table);
  core::VoxelBox around = cubeAround(landmark(), 256);
  around.high.z = landmark().z;
  measureLocalJoinWith("drilled around the player", drilledDigs(count, around), settings.runs,
                       table);
}

}  // namespace voxelforge::bench
