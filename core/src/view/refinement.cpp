#include "view/refinement.h"

#include <algorithm>
#include <set>

#include "view/view_planner_tree.h"

namespace VoxelForgeCore::detail {
namespace {

/// Tiles are split for built rock up to this many times its width away, where it spans a degree.
constexpr double kWidthsOfSight = 64;
/// A split puts eight tiles in the place of one.
constexpr std::size_t kTilesPerSplit = 7;

/// The thin tiles that are worth splitting, from the one whose rock looks largest down.
std::vector<TileKey> candidatesFor(std::span<const Vec3d> viewpoints,
                                   const StreamingSettings& settings,
                                   const FindThinTiles& findThinTiles) {
  std::vector<std::pair<double, TileKey>> ranked;
  for (const Vec3d& viewpoint : viewpoints) {
    const Vec3i centre = tileAt(viewpoint, 0).coordinate;
    for (const auto& [key, area] :
         findThinTiles(sightOf(viewpoint, settings), lesser(settings.lodCount, kMaxLod + 1))) {
      const auto squaredTiles = static_cast<double>(std::get<2>(rankTile(key, {&centre, 1})));
      const double squaredWidths =
          squaredTiles * kTileCells * kTileCells / static_cast<double>(area);
      if (squaredWidths <= kWidthsOfSight * kWidthsOfSight) {
        ranked.emplace_back(squaredWidths, key);
      }
    }
  }
  std::ranges::sort(ranked);
  std::vector<TileKey> keys(ranked.size());
  std::ranges::transform(ranked, keys.begin(), [](const auto& one) { return one.second; });
  return keys;
}

/// Adds `key` to the tiles that are split, with all that must be split first so that tiles which
/// touch still differ by at most one level. Lists what it adds.
void splitWithNeighbours(const TileKey& key, const TileTree& leaves, std::set<TileKey>& split,
                         std::vector<TileKey>& added) {
  if (key.lod > kMaxLod || !leaves.holderOf(key) || !split.insert(key).second) {
    return;
  }
  added.push_back(key);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3i step{(corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) / 2 - 1};
    splitWithNeighbours(parentTile({key.coordinate + step, key.lod}), leaves, split, added);
  }
}

}  // namespace

VoxelBox sightOf(const Vec3d& viewpointVoxels, const StreamingSettings& settings) {
  const TileKey top = tileAt(viewpointVoxels, clampTo(settings.lodCount - 1, 0, kMaxLod));
  const int radius = clampTo(settings.radius, kMinViewRadius, kMaxViewRadius);
  return grownBox(tileBox(top), static_cast<double>(radius + 1) * tileSpan(top));
}

std::vector<TileKey> refinedTiles(std::span<const Vec3d> viewpointsVoxels,
                                  const StreamingSettings& settings,
                                  const FindThinTiles& findThinTiles) {
  std::vector<TileKey> tiles = desiredTiles(viewpointsVoxels, settings);
  const std::vector<TileKey> candidates = candidatesFor(viewpointsVoxels, settings, findThinTiles);
  if (candidates.empty()) {
    return tiles;
  }
  TileTree leaves;
  for (const TileKey& key : tiles) {
    leaves.insert(key);
  }
  const std::size_t budget = clampTo(settings.refinedTiles, 0, kMaxRefinedTiles);
  std::set<TileKey> split;
  for (const TileKey& key : candidates) {
    std::vector<TileKey> added;
    splitWithNeighbours(key, leaves, split, added);
    if (split.size() * kTilesPerSplit > budget) {
      std::ranges::for_each(added, [&](const TileKey& one) { split.erase(one); });
      break;
    }
  }
  for (const TileKey& key : split) {
    std::ranges::copy(childTiles(key), std::back_inserter(tiles));
  }
  std::erase_if(tiles, [&](const TileKey& key) { return split.contains(key); });
  std::ranges::sort(tiles);
  return tiles;
}

}  // namespace VoxelForgeCore::detail
