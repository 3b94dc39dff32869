// A stratum as data.
#pragma once

#include <optional>
#include <string>
#include <vector>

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
  /// As a share of the height.
  std::optional<double> waterLevel;
  /// The author's ops, disturbances included.
  std::vector<OpSpec> ops;
  /// The spine, the seal and the passages, in that order.
  std::vector<OpSpec> structure;
};

}  // namespace VoxelForgeCore::detail
