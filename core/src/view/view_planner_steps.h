// The splits and merges that lead from one balanced set of tiles to another.
#pragma once

#include <set>

#include "view/view_planner_tree.h"

namespace VoxelForgeCore::detail {

struct TreeStep {
  std::set<TileKey> added;
  std::set<TileKey> removed;
};

/// Whether the tile overlaps any of `desired`.
bool isInView(const TileKey& key, const TileTree& desired);

/// The next step toward showing `goal`, a desired tile that is not shown. It keeps `shown` disjoint
/// and balanced, and uncovers nothing that is in view. Every shown tile must be in view.
TreeStep stepToward(const TileKey& goal, const TileTree& shown, const TileTree& desired);

}  // namespace VoxelForgeCore::detail
