// Finds the nearest triangle at each pixel. Shading comes afterwards, once for each pixel.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "cli/render/camera.h"
#include "cli/render/image.h"
#include "cli/source/display.h"

namespace voxelforge::cli {

inline constexpr float kNoDepth = std::numeric_limits<float>::infinity();

struct TriangleId {
  std::uint32_t tile{};
  /// Of its first corner in the tile's indices.
  std::uint32_t firstIndex{};
};

struct Visibility {
  /// kNoDepth where there is no triangle.
  Grid<float> depths;
  Grid<TriangleId> triangles;
};

/// Draws the triangles that face the camera, less what lies outside the closed box `clip`.
Visibility rasterize(std::span<const DisplayedTile> tiles, const Camera& camera,
                     const std::optional<VoxelForgeCore::VoxelBox>& clip);

}  // namespace voxelforge::cli
