#include "tests/bench/core/mesh_samples.h"

#include <ctime>

#include "tests/bench/core/digging.h"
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

double medianSeconds(std::size_t count, int runs,
                     const std::function<double(std::size_t)>& secondsFor) {
  std::vector<std::vector<double>> trials(count);
  for (int run = 0; run < runs; ++run) {
    for (std::size_t tile = 0; tile < count; ++tile) {
      trials[tile].push_back(secondsFor(tile));
    }
  }
  double total = 0;
  for (const std::vector<double>& seconds : trials) {
    total += medianOf(seconds);
  }
  return total;
}

std::size_t surfaceTriangleCount(const core::TileMesh& mesh) {
  return mesh.indices.size() / 3 - mesh.groups.skirtTriangleCount;
}

}  // namespace voxelforge::bench
