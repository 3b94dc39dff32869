// The public face of an IslandModel.
#include <algorithm>
#include <array>

#include "VoxelForgeCore/floating_islands.h"
#include "plan/island_model.h"
#include "plan/plan_parts.h"

namespace VoxelForgeCore {

using namespace detail;

FloatingIslandFieldV1::FloatingIslandFieldV1(const FloatingIslandManifestV1& manifest)
    : model_(std::make_shared<const IslandModel>(manifest)) {}

const FloatingIslandManifestV1& FloatingIslandFieldV1::manifest() const {
  return model_->manifest();
}

std::int32_t FloatingIslandFieldV1::densitySubvoxels(std::int32_t x, std::int32_t y,
                                                     std::int32_t z) const {
  return toDensityQ(model_->densitiesAt(std::array{toVoxels({x, y, z})}).front());
}

DensityInterval FloatingIslandFieldV1::interval(std::int32_t minX, std::int32_t minY,
                                                std::int32_t minZ, std::int32_t maxX,
                                                std::int32_t maxY, std::int32_t maxZ) const {
  const BoxQ box{{minX, minY, minZ}, {maxX, maxY, maxZ}};
  const auto meetsBox = [&](const auto& feature) { return toBoxQ(feature.bounds).meets(box); };
  if (!isValidBox(box) || std::ranges::any_of(manifest().islands, meetsBox) ||
      std::ranges::any_of(manifest().connectors, meetsBox) ||
      lesser(model_->sealDensity(minZ), model_->sealDensity(maxZ)) < kIslandDensityLimit) {
    return {};
  }
  return {true, kIslandDensityLimitSubvoxels, kIslandDensityLimitSubvoxels};
}

}  // namespace VoxelForgeCore
