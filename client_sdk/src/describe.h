#pragma once

#include <absl/strings/str_cat.h>

#include <string>

#include "VoxelForgeCore/geometry.h"

namespace voxelforge::client {

/// A tile, as error messages name it.
inline std::string describe(const VoxelForgeCore::TileKey& key) {
  const VoxelForgeCore::Vec3i& at = key.coordinate;
  return absl::StrCat("tile (", at.x, ", ", at.y, ", ", at.z, ") of LOD ", key.lod);
}

}  // namespace voxelforge::client
