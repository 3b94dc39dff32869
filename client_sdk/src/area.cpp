#include "area.h"

#include <algorithm>

#include "server/base/boxes.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using Cells = std::map<TileKey, bool>;

bool isFilledByCells(const Cells& cells, const TileKey& key, bool takesDense) {
  if (const auto cell = cells.find(key); cell != cells.end()) {
    return takesDense || !cell->second;
  }
  return key.lod > 0 && std::ranges::all_of(childTiles(key), [&](const TileKey& child) {
           return isFilledByCells(cells, child, takesDense);
         });
}

bool isCoveredByCells(const Cells& cells, const TileKey& key, bool takesDense) {
  for (TileKey above = key; above.lod < kMaxLod;) {
    above = parentTile(above);
    if (const auto cell = cells.find(above); cell != cells.end()) {
      return takesDense || !cell->second;
    }
  }
  return isFilledByCells(cells, key, takesDense);
}

}  // namespace

bool AreaLayout::watches(const TileKey& key) const {
  return isCoveredByCells(isDenseByCell, key, /*takesDense=*/true);
}

bool AreaLayout::holds(const TileKey& key) const {
  return isCoveredByCells(isDenseByCell, key, /*takesDense=*/false);
}

bool AreaLayout::reachesDenseCell(std::span<const EditBrush> brushes) const {
  return std::ranges::any_of(brushes, [&](const EditBrush& brush) {
    const VoxelBox reach = brushReach(brush);
    return std::ranges::any_of(denseReaches,
                               [&](const VoxelBox& dense) { return server::meets(reach, dense); });
  });
}

}  // namespace voxelforge::client
