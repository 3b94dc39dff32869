// Finds the rock that an edit has cut off, by a flood fill from beside what it dug.
//
// Samples are joined along the axes only, since the mesher parts rock that meets across a diagonal.
// The fill always reads on where it has come furthest, so it proves solid ground attached from
// little more than one line of samples.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sample/sampler.h"
#include "sculpt/bricks.h"

namespace VoxelForgeCore::detail {

/// Connected rock, within the limits of a piece. Its box is in whole voxels.
struct RockPart {
  std::vector<BrickBits> samples;
  BoxQ box;
  std::int64_t sampleCount = 0;
};

/// What is left of rock that was connected before the edit.
struct CutBody {
  std::vector<RockPart> parts;
  /// Whether the body has a further part, not in `parts`, that is too large to be a piece.
  bool hasAttachedPart = false;
};

struct LooseSearchResult {
  /// Each body has at least one part.
  std::vector<CutBody> bodies;
  /// They hold every sample that was read, and are in whole voxels.
  std::vector<BoxQ> readBoxes;
};

/// `after` reads what `before` does, with the brushes on top.
LooseSearchResult searchLooseRock(std::span<const Brush> brushes, Sampler& before, Sampler& after);

}  // namespace VoxelForgeCore::detail
