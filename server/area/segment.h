// The brushes of one cell as bytes, which docs/formats.md lays out. The SDK reads them.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <span>
#include <vector>

#include "VoxelForgeCore/world.h"

namespace voxelforge::server {

/// Takes brushes in the order of the log. Gives no asset if they are too large for one.
VoxelForgeCore::Asset encodeSegment(std::span<const VoxelForgeCore::LoggedBrush> brushes);

/// Safe on any bytes. DATA_LOSS if they fail their hash, and UNIMPLEMENTED if they are intact but
/// hold what this release cannot read.
absl::StatusOr<std::vector<VoxelForgeCore::LoggedBrush>> decodeSegment(
    const VoxelForgeCore::Asset& segment);

}  // namespace voxelforge::server
