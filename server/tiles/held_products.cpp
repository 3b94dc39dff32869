#include "server/tiles/held_products.h"

#include <utility>

namespace voxelforge::server {

namespace core = VoxelForgeCore;

std::vector<SentProducts> HeldProducts::send(const core::ViewUpdate& update,
                                             std::span<const SharedTile> tiles) {
  for (const core::TileKey& key : update.removed) {
    waterHashes_.erase(key);
  }
  std::vector<SentProducts> sent;
  for (const core::ViewUpdate::Tile& tile : update.tiles) {
    SentProducts& products = sent.emplace_back(SentProducts{tiles[tile.index]->products});
    if (const auto& water = products.water) {
      products.isWaterHeld = std::exchange(waterHashes_[tile.key], water->hash) == water->hash;
    } else {
      waterHashes_.erase(tile.key);
    }
  }
  return sent;
}

}  // namespace voxelforge::server
