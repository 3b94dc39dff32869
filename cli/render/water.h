// Where a picture's rays meet water, and what it does to their light.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/snapshot.h"
#include "cli/render/camera.h"
#include "cli/source/display.h"

namespace voxelforge::cli {

inline const Light kWaterColor{0.012f, 0.09f, 0.15f};

/// What is left of light that crosses so much water, with what the water adds.
Light absorb(const Light& light, double pathVoxels);

/// The normal of the rippled surface at a position. Ripples under a pixel's width are left out.
Vector rippleNormal(const Vector& position, double voxelsPerPixel);

/// The depth of the nearest surface at each pixel, seen from above or from below.
Grid<float> rasterizeWater(std::vector<DisplayedTile> water, const Camera& camera, bool fromBelow);

/// For each vertex of each tile, the height of the water above it, or minus infinity.
std::vector<std::vector<float>> waterLevelsAtVertices(
    std::span<const DisplayedTile> tiles, const VoxelForgeCore::ResolvedWorldSnapshot& world,
    int threads);

}  // namespace voxelforge::cli
