#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "VoxelForgeCore/stamp.h"
#include "cli/import/model.h"

namespace voxelforge::cli {

/// The solid that consistently oriented triangles enclose. They are in voxels with z up, and
/// `materialIds` has an id for each of their materials. The stamp's anchor is the middle of their
/// box's floor. Throws Failure for a model that is too large, too small, too thin or too open.
VoxelForgeCore::Stamp voxelize(std::vector<ModelTriangle> triangles,
                               std::span<const std::uint8_t> materialIds);

}  // namespace voxelforge::cli
