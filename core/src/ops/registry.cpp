#include "ops/registry.h"

#include <array>

// Every op, in the order of the reference page. Each is a function in its own file.
#define VOXELFORGE_OPS(OP) \
  OP(constantRockOp)       \
  OP(constantVoidOp)       \
  OP(slabVoidOp)           \
  OP(heightfieldOp)        \
  OP(skyCapOp)             \
  OP(latticeCorridorsOp)   \
  OP(roomGraphOp)          \
  OP(pitsOp)               \
  OP(chimneysOp)           \
  OP(wormsOp)              \
  OP(shaftColumnsOp)       \
  OP(shaftConnectorsOp)    \
  OP(islandBlobsOp)        \
  OP(islandClusterOp)      \
  OP(worldAssemblyOp)      \
  OP(sphereOp)             \
  OP(ellipsoidOp)          \
  OP(boxOp)                \
  OP(tubeOp)               \
  OP(sdfCarveOp)           \
  OP(sdfFillOp)            \
  OP(groupOp)              \
  OP(maskOp)               \
  OP(warpOp)               \
  OP(verticalScaleOp)      \
  OP(roughnessOp)          \
  OP(gridColumnsOp)        \
  OP(crystalsOp)           \
  OP(shaftLedgesOp)        \
  OP(terrainOverhangOp)    \
  OP(caveTerraceOp)        \
  OP(caveLayerLinesOp)     \
  OP(caveRibbingOp)        \
  OP(caveShelfOp)          \
  OP(caveWallCliffOp)      \
  OP(scallopOp)            \
  OP(floorBiasOp)          \
  OP(archesOp)             \
  OP(roomColumnsOp)        \
  OP(domesOp)              \
  OP(pinchesOp)            \
  OP(stampOp)              \
  OP(materialLayerOp)      \
  OP(materialSlopeOp)      \
  OP(materialBiomeOp)      \
  OP(materialVeinOp)       \
  OP(materialMapOp)        \
  OP(materialPlaceOp)      \
  OP(structuralHeightOp)   \
  OP(heightMapOp)          \
  OP(heightNoiseOp)        \
  OP(heightStretchOp)      \
  OP(heightSlopeCliffOp)   \
  OP(heightTerraceOp)      \
  OP(heightLayerLinesOp)   \
  OP(heightBeachOp)        \
  OP(heightMaskOp)         \
  OP(hillOp)               \
  OP(craterOp)             \
  OP(padOp)                \
  OP(roadOp)               \
  OP(riverOp)              \
  OP(biomesOp)             \
  OP(biomeOp)              \
  OP(spineOp)              \
  OP(sealOp)               \
  OP(passagesOp)           \
  OP(chasmsOp)             \
  OP(bridgesOp)            \
  OP(ridgesOp)

namespace VoxelForgeCore::detail {

#define VOXELFORGE_DECLARE(function) const OpType& function();
VOXELFORGE_OPS(VOXELFORGE_DECLARE)

std::span<const OpType* const> registeredOps() {
#define VOXELFORGE_LIST(function) &function(),
  static const std::array kOps{VOXELFORGE_OPS(VOXELFORGE_LIST)};
  return kOps;
}

}  // namespace VoxelForgeCore::detail
