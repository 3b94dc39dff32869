// A stratum as data.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/assembly.h"
#include "field/op_spec.h"

namespace VoxelForgeCore::detail {

struct StratumSpec {
  std::string name;
  /// The preset that it started from, or empty.
  std::string archetype;
  std::string path;
  int heightChunks = 8;
  int gapChunks = 0;
  bool openSky = false;
  /// As a share of the height or, if it is negative, as a world height.
  std::optional<double> waterLevel;
  /// How far below the ground of a heightfield water goes, in voxels.
  double seepage = 8;
  std::vector<OpSpec> lakes;
  /// The author's ops, disturbances included.
  std::vector<OpSpec> ops;
  /// The spine, the seal and the passages, in that order.
  std::vector<OpSpec> structure;
  /// The world's assembly manifest, for the stratum's ops to draw on; or null.
  std::shared_ptr<const WorldAssemblyManifest> assembly;
};

}  // namespace VoxelForgeCore::detail
