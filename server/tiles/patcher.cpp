#include "server/tiles/patcher.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// Bounds the memory of a viewer, whatever its client offers.
constexpr std::size_t kMaxKeptRemovedTiles = 4096;

}  // namespace

Patcher::Patcher(TileCache& cache, std::size_t keptRemovedTiles)
    : cache_(cache), bases_(std::min(keptRemovedTiles, kMaxKeptRemovedTiles)) {}

void Patcher::patch(const core::ViewUpdate& update, std::span<SharedTile> tiles) {
  // Removals come first, so that the client has each base in whichever order it takes a group.
  for (const core::TileKey& key : update.removed) {
    bases_.noteRemoved(key);
  }
  for (const core::ViewUpdate::Tile& sent : update.tiles) {
    SharedTile& tile = tiles[sent.index];
    const std::optional<TileLease> base = bases_.take(sent.key);
    if (!tile->lease) {
      continue;
    }
    bases_.put(sent.key, tile->lease);
    if (base) {
      tile = cache_.patchOrWhole(sent.key, **base, tile);
    }
  }
}

}  // namespace voxelforge::server
