// The public header as an Unreal module sees it: after the engine's macros and those of windows.h,
// with no exceptions and no RTTI. The standard library has its own guards against these macros, so
// it comes first, as it does in the engine.
#include <array>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#define check(condition) static_cast<void>(condition)
#define verify(condition) static_cast<void>(condition)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
#define PI (3.1415926535897932f)

#include "VoxelForgeCore/VoxelForgeCore.h"

class EngineScheduler final : public VoxelForgeCore::JobScheduler {
 public:
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) override {
    for (std::size_t index = 0; index < count; ++index) {
      job(index);
    }
  }
};

/// Errors must come back as values, since nothing here can catch one.
int main() {
  using VoxelForgeCore::ResolvedWorldSnapshot;
  std::string error;
  const auto snapshot = ResolvedWorldSnapshot::FromJson(
      R"({"schema_version": 1, "seed": 1, "strata": [{"archetype": "maze"}]})", error);
  if (!snapshot || ResolvedWorldSnapshot::FromJson("{", error)) {
    return EXIT_FAILURE;
  }
  VoxelForgeCore::World world(*snapshot);
  EngineScheduler scheduler;
  const bool works = world.compile({.maxVoxel{64, 64, 64}}, scheduler, error) &&
                     !world.compile({.detailVariant = "other"}, scheduler, error) &&
                     world.isSolidAt({0, 0, -2});
  return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
