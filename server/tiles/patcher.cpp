#include "server/tiles/patcher.h"

#include <utility>

namespace voxelforge::server {

void Patcher::patch(const core::ViewUpdate& update, std::span<SharedTile> tiles) {
  for (const core::TileKey& key : update.removed) {
    bases_.erase(key);
  }
  for (const core::ViewUpdate::Tile& sent : update.tiles) {
    SharedTile& tile = tiles[sent.index];
    if (!tile->lease) {
      bases_.erase(sent.key);
    } else if (const TileLease base = std::exchange(bases_[sent.key], tile->lease)) {
      tile = cache_.patchOrWhole(sent.key, *base, tile);
    }
  }
}

}  // namespace voxelforge::server
