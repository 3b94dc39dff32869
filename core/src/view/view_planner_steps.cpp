// Splits go one level at a time, coarsest obstacle first, so that each is small. Merges go straight
// to desired tiles. As the desired set is balanced itself, whatever is too coarse to touch a step
// must split anyway, and whatever is too fine must merge anyway: every step is progress.
#include "view/view_planner_steps.h"

#include <algorithm>
#include <vector>

namespace VoxelForgeCore::detail {
namespace {

/// Splits `key`, or first a coarser neighbour that its children could not touch.
TreeStep split(const TileKey& key, const TileTree& shown, const TileTree& desired) {
  TreeStep step{.removed = {key}};
  for (const TileKey& child : childTiles(key)) {
    if (isInView(child, desired)) {
      step.added.insert(child);
    }
  }
  for (const TileKey& other : shown.touching(key)) {
    const auto touches = [&](const TileKey& child) {
      return boxesMeet(tileBox(child), tileBox(other));
    };
    if (other.lod > key.lod && std::ranges::any_of(step.added, touches)) {
      return split(other, shown, desired);
    }
  }
  return step;
}

}  // namespace

bool isInView(const TileKey& key, const TileTree& desired) {
  return desired.hasTilesInside(key) || desired.holderOf(key).has_value();
}

TreeStep stepToward(const TileKey& goal, const TileTree& shown, const TileTree& desired) {
  if (const std::optional<TileKey> holder = shown.holderOf(goal)) {
    return split(*holder, shown, desired);
  }
  TreeStep step{.added = {goal}};
  for (std::vector<TileKey> open{goal}; !open.empty();) {
    const TileKey key = open.back();
    open.pop_back();
    for (const TileKey& other : shown.touching(key)) {
      if (isWithin(other, key)) {
        step.removed.insert(other);
      } else if (other.lod > key.lod + 1) {
        return split(other, shown, desired);
      } else if (other.lod < key.lod - 1) {
        const TileKey merged = *desired.holderOf(other);
        if (step.added.insert(merged).second) {
          open.push_back(merged);
        }
      }
    }
  }
  return step;
}

}  // namespace VoxelForgeCore::detail
