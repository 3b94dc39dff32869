#include "tests/bench/core/mesh_samples.h"

#include <ctime>
#include <limits>
#include <numeric>

#include "tests/core/support/worlds.h"
#include "tests/support/temp_dir.h"

namespace voxelforge::bench {

namespace core = VoxelForgeCore;

core::World loadArchetype(const std::string& archetype, std::int64_t seed) {
  const std::string file = test::readFile("worlds/" + archetype + ".json");
  std::string error;
  return core::World(
      core::testing::orThrow(core::ResolvedWorldSnapshot::FromJson(file, seed, error), error));
}

double cpuSecondsOf(const std::function<void()>& job) {
  timespec start{};
  timespec end{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
  job();
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) +
         static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

double bestSeconds(std::size_t count, int runs,
                   const std::function<double(std::size_t)>& secondsFor) {
  std::vector<double> best(count, std::numeric_limits<double>::infinity());
  for (int run = 0; run < runs; ++run) {
    for (std::size_t tile = 0; tile < count; ++tile) {
      best[tile] = std::min(best[tile], secondsFor(tile));
    }
  }
  return std::accumulate(best.begin(), best.end(), 0.0);
}

std::size_t surfaceTriangleCount(const core::TileMesh& mesh) {
  return mesh.indices.size() / 3 - mesh.groups.skirtTriangleCount;
}

}  // namespace voxelforge::bench
