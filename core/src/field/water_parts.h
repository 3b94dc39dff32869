// What ops tell the water of their stratum.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "field/workspace.h"
#include "math/outline.h"

namespace VoxelForgeCore::detail {

/// Gives how far each point lies above the ground of a heightfield, in the workspace's arena.
using Altitudes = std::function<std::span<float>(const Points&, Workspace&)>;

struct River {
  /// The water runs on this far into each bank.
  static constexpr float kBankVoxels = 2;

  /// The middle of its surface, from the source down.
  std::vector<PathPoint> course;
  std::shared_ptr<const Outline> outline;
  /// In metres a second.
  double speed;
};

}  // namespace VoxelForgeCore::detail
