// Applies many brushes to one block, each at the cost of the samples that it reaches.
#pragma once

#include <span>

#include "edit/brush.h"
#include "edit/point_bins.h"

namespace VoxelForgeCore::detail {

/// The same as `Brush::apply` for each in turn. The bins are those of the block's points.
void foldBrushes(std::span<const Brush* const> brushes, const PointBins& bins, const Block& block,
                 float baseDensity, const GeneratedSamples& generated);

}  // namespace VoxelForgeCore::detail
