// Where a world's water stands.
#pragma once

#include <algorithm>

#include "VoxelForgeCore/snapshot.h"

namespace VoxelForgeCore::detail {

/// Whether air at this height is under water.
inline bool isFloodedHeight(const WorldConfiguration& world, double z) {
  return std::ranges::any_of(world.strata, [z](const StratumInfo& stratum) {
    return stratum.waterZ && z >= stratum.bottomZ && z < *stratum.waterZ;
  });
}

}  // namespace VoxelForgeCore::detail
