// The bytes that one radius-3 dig sends to one viewer, who has the demo world's default view.
#include <numeric>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/server/game_server.h"
#include "tests/bench/server/player.h"

namespace voxelforge::bench {
namespace {

using Digs = std::span<const core::EditBrush>;

constexpr int kTrials = 101;
/// Along each axis, the trials start within this distance of the viewer.
constexpr double kTrialReachVoxels = 56;
constexpr core::Vec3d kMineCentre{600, 600, -700};
constexpr double kMineReachVoxels = 256;

/// Each dig falls from a scattered point of the box to the first rock, so each changes the terrain.
std::vector<core::EditBrush> trialDigs(Digs earlier, const core::VoxelBox& starts) {
  core::World world = demoWorldWith(earlier);
  std::vector<core::EditBrush> digs = scatteredDigs(kTrials, starts);
  for (core::EditBrush& brush : digs) {
    const core::Vec3d below{brush.a.x, brush.a.y, brush.a.z - 256};
    brush.a = world.firstSolidAlongSegment(brush.a, below, 0.5).value();
    dig(world, brush);
  }
  return digs;
}

struct Session {
  /// For each dig: every message of the view stream, until the view is complete again.
  std::vector<double> kilobytes;
  std::uint64_t viewHash{};
};

Session play(Digs earlier, Digs trials, const core::Vec3d& viewpoint, bool acceptPatches) {
  const test::TempDir files;
  writeStore(files.file("data"), earlier);
  test::Serve server(demoServing(files.file("data")));
  Player player({.connection = {.address = server.address()}, .acceptPatches = acceptPatches},
                {.viewpointsVoxels = {viewpoint}});
  std::uint64_t sequence = earlier.size();
  player.awaitView(sequence);
  Session session;
  double bytes = sentBytesOf(server, "StreamView");
  for (const core::EditBrush& brush : trials) {
    player.submit(brush);
    player.awaitView(++sequence);
    const double before = std::exchange(bytes, sentBytesOf(server, "StreamView"));
    session.kilobytes.push_back((bytes - before) / 1000);
  }
  session.viewHash = player.viewHash();
  return session;
}

void measureDigs(const std::string& name, Digs earlier, const core::Vec3d& viewpoint,
                 const core::VoxelBox& starts, Target target, Table& table) {
  const std::vector<core::EditBrush> trials = trialDigs(earlier, starts);
  const Session patched = play(earlier, trials, viewpoint, /*acceptPatches=*/true);
  const Session whole = play(earlier, trials, viewpoint, /*acceptPatches=*/false);
  if (patched.viewHash != whole.viewHash) {
    throw std::runtime_error("patches and whole tiles gave different views");
  }
  const auto addRows = [&](const std::string& row, const std::vector<double>& kilobytes,
                           Target ofMedian) {
    table.add(row + ": median", medianOf(kilobytes), "kB", ofMedian);
    table.add(row + ": mean", std::reduce(kilobytes.begin(), kilobytes.end()) / kTrials, "kB");
    table.add(row + ": largest", std::ranges::max(kilobytes), "kB");
  };
  addRows(name, patched.kilobytes, target);
  addRows(name + ", without patches", whole.kilobytes, {});
}

}  // namespace

void measureDigBytes(const Settings& settings, Table& table) {
  const core::Vec3d landmark = loadDemoWorld().configuration().strata[0].landmark;
  core::VoxelBox sky = cubeAround(landmark, kTrialReachVoxels);
  sky.low.z = sky.high.z = landmark.z + 40;
  measureDigs("A dig in fresh terrain", {}, landmark, sky, atMost(1.5), table);

  const int count = settings.scaled(1'000'000);
  measureDigs(fmt::format("A dig in a mine of {}", count),
              scatteredDigs(count, cubeAround(kMineCentre, kMineReachVoxels)), kMineCentre,
              cubeAround(kMineCentre, kTrialReachVoxels), atMost(4), table);
}

}  // namespace voxelforge::bench
