// What authored terrain costs. Tiles are meshed in this process on one thread, and a cost is the
// processor time for whole columns of tiles, empty ones included, over the tiles with a surface.
#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <stdexcept>

#include "VoxelForgeCore/world.h"
#include "files/world_files.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"
#include "tests/files/image_writers.h"
#include "tests/support/models.h"
#include "tests/support/process.h"

namespace voxelforge::bench {
namespace {

struct TileCounts {
  double seconds = 0;
  int meshed = 0;
  int empty = 0;
  int skipped = 0;

  double cost() const { return seconds / meshed; }
};

VoxelForgeCore::World authoredWorld(const std::string& json) {
  return VoxelForgeCore::World(
      files::loadWorld(json, std::nullopt, files::filesUnder("worlds")).value());
}

/// Meshes 4 x 4 columns of level-0 tiles at each site, seven tiles high around its ground.
TileCounts meshSites(const VoxelForgeCore::World& world,
                     const std::vector<VoxelForgeCore::Vec3d>& sites) {
  TileCounts counts;
  for (const VoxelForgeCore::Vec3d& site : sites) {
    const VoxelForgeCore::Vec3d ground =
        world.firstSolidAlongSegment(site, {site.x, site.y, -4096}, 4).value();
    const auto [x, y, z] = VoxelForgeCore::tileAt(ground, 0).coordinate;
    const std::clock_t start = std::clock();
    for (int tile = 0; tile < 4 * 4 * 7; ++tile) {
      const VoxelForgeCore::TileKey key{{x - 2 + tile / 28, y - 2 + tile / 7 % 4, z - 3 + tile % 7},
                                        0};
      std::string error;
      const VoxelForgeCore::TileMesh mesh = world.generateTile(key, {}, error).value();
      world.snapshot().generateWater(key);
      ++(mesh.hash != 0 ? counts.meshed : counts.empty);
      counts.skipped += mesh.skipped ? 1 : 0;
    }
    counts.seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  return counts;
}

std::vector<VoxelForgeCore::Vec3d> sitesWithin(double reach, int across) {
  std::vector<VoxelForgeCore::Vec3d> sites;
  for (int row = 0; row < across; ++row) {
    for (int column = 0; column < across; ++column) {
      sites.push_back(
          {reach * (2.0 * column / (across - 1) - 1), reach * (2.0 * row / (across - 1) - 1), 0});
    }
  }
  return sites;
}

/// Each thing is a hill, a road with its paving, and a cave. The first nine lie by the origin.
std::string worldOfThings(int count) {
  std::string heights;
  std::string pavings;
  std::string caves;
  for (int thing = 0; thing < count; ++thing) {
    const int x = thing < 9 ? (thing % 3 - 1) * 200 : 2000 + thing * 37 % 101 * 200;
    const int y = thing < 9 ? (thing / 3 - 1) * 200 : thing * 53 % 103 * 200;
    heights += fmt::format(
        R"(, {{"op": "hill", "at": [{0}, {1}]}}, {{"op": "road", "id": "r{2}", "points": [[{0}, {1}], [{3}, {1}]]}})",
        x, y, thing, x + 90);
    pavings += fmt::format(R"(, {{"op": "material_place", "place": "r{}"}})", thing);
    caves += fmt::format(R"(, {{"op": "sphere", "at": [{}, {}, -200]}})", x, y);
  }
  return fmt::format(R"({{"schema_version": 1, "seed": 1, "strata": [{{"open_sky": true, "ops": [
      {{"op": "heightfield", "ops": [{{"op": "structural_height"}}{}]}}, {{"op": "material_slope"}}{}{}, {{"op": "sdf_carve"}}]}}]}})",
                     heights, pavings, caves);
}

double secondsToRun(const test::Words& arguments, int runs) {
  std::vector<double> seconds;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    if (const test::Outcome outcome = test::runVoxelforge(arguments); outcome.exitCode != 0) {
      throw std::runtime_error(outcome.err);
    }
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return medianOf(seconds);
}

}  // namespace

void measureAuthoredTiles(const Settings& settings, Table& table) {
  std::vector<double> islandRatios;
  std::vector<double> landmarkRatios;
  std::vector<double> crowdRatios;
  TileCounts island;
  for (int run = 0; run < settings.runs; ++run) {
    const double plain =
        meshSites(authoredWorld(test::readFile("worlds/surface_world.json")), sitesWithin(3600, 7))
            .cost();
    const VoxelForgeCore::World world = authoredWorld(test::readFile("worlds/island.json"));
    island = meshSites(world, sitesWithin(3600, 7));
    islandRatios.push_back(island.cost() / plain);
    std::vector<VoxelForgeCore::Vec3d> spawns;
    for (const VoxelForgeCore::SpawnPoint& spawn : world.snapshot().configuration().spawns) {
      spawns.push_back({spawn.floor.x, spawn.floor.y, spawn.floor.z + 4});
    }
    landmarkRatios.push_back(meshSites(world, spawns).cost() / plain);
    const double few = meshSites(authoredWorld(worldOfThings(60)), sitesWithin(300, 6)).cost();
    crowdRatios.push_back(meshSites(authoredWorld(worldOfThings(600)), sitesWithin(300, 6)).cost() /
                          few);
  }
  table.add("The island's tiles against `surface_world`'s", medianOf(islandRatios), "×",
            atMost(1.25));
  table.add("The same at its spawn points alone", medianOf(landmarkRatios), "×");
  table.add("Its empty tiles that are skipped", 100.0 * island.skipped / island.empty, "%",
            atLeast(90));
  table.add("A tile among 2,400 placed ops against 240", medianOf(crowdRatios), "×", atMost(1.1));
}

void measureImports(const Settings& settings, Table& table) {
  const test::TempDir directory;
  const std::string world =
      directory.write("world.json", R"({"schema_version": 1, "seed": 1, "strata": [{"ops": [
      {"op": "heightfield", "ops": [{"op": "height_map", "file": "a.png", "from": [0, 0], "to": [8192, 8192]}]}]}]})");
  for (const int depth : {16, 8}) {
    test::writePng(directory.file("a.png"), 4096, 4096, {depth}, [depth](int x, int y, int) {
      const double hills =
          std::sin(x / 300.0) * std::cos(y / 410.0) + 0.1 * std::sin(x / 23.0 + y / 31.0);
      return (hills / 2.3 + 0.5) * (1 << depth) +
             (depth > 8 ? (x * x * 31 + y * y * 17 + x * y) % 61 : 0);
    });
    table.add(fmt::format("Loading a world with a 4,096² PNG of {} bits", depth),
              secondsToRun({"check", world}, settings.runs), "s", atMost(2));
  }
  const std::string ball = directory.write("ball.obj", test::ballObj(15, 159));
  table.add("Importing 100,000 triangles as a stamp of 125³ samples",
            secondsToRun({"import", ball, "--out", directory.file("ball.stamp")}, settings.runs),
            "s", atMost(30));
}

}  // namespace voxelforge::bench
