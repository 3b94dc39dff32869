// How much light reaches a surface, judged from depth buffers.
#pragma once

#include <optional>
#include <span>

#include "cli/render/raster.h"

namespace voxelforge::cli {

/// The share of ambient light, from 0 to 1, that reaches the surface drawn at a pixel. Each pixel
/// of a 2 x 2 block looks in other directions, so average such blocks.
float ambientShare(const Grid<float>& depths, const Camera& camera, int x, int y,
                   const Vector& normal);

/// The terrain as the sun sees it. Immutable, and safe to share between threads.
class SunShadows {
 public:
  /// Covers `region`; whatever lies outside it is lit.
  SunShadows(std::span<const DisplayedTile> tiles, const Vector& towardSun,
             const VoxelForgeCore::VoxelBox& region,
             const std::optional<VoxelForgeCore::VoxelBox>& clip);

  /// From 0 in full shadow to 1 in full sun.
  float litShare(const Vector& position, const Vector& normal) const;

 private:
  Camera camera_;
  Grid<float> depths_;
};

}  // namespace voxelforge::cli
