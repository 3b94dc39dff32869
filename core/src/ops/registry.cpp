#include "ops/registry.h"

#include <array>

// Every op, in the order of the reference page. Each is a function in its own file.
#define VOXELFORGE_OPS(OP) \
  OP(constantRockOp)       \
  OP(constantVoidOp)       \
  OP(slabVoidOp)           \
  OP(latticeCorridorsOp)   \
  OP(worldAssemblyOp)      \
  OP(islandClusterOp)      \
  OP(sdfCarveOp)           \
  OP(sdfFillOp)            \
  OP(roughnessOp)          \
  OP(gridColumnsOp)        \
  OP(spineOp)              \
  OP(sealOp)               \
  OP(passagesOp)

namespace VoxelForgeCore::detail {

#define VOXELFORGE_DECLARE(function) const OpType& function();
VOXELFORGE_OPS(VOXELFORGE_DECLARE)

std::span<const OpType* const> registeredOps() {
#define VOXELFORGE_LIST(function) &function(),
  static const std::array kOps{VOXELFORGE_OPS(VOXELFORGE_LIST)};
  return kOps;
}

}  // namespace VoxelForgeCore::detail
