#include "predicted_tiles.h"

#include <algorithm>
#include <utility>

#include "VoxelForgeCore/internal/surface_prediction.h"
#include "VoxelForgeCore/tile_codec.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

std::set<TileKey> tilesReachedBy(std::span<const EditBrush> brushes) {
  std::set<TileKey> keys;
  for (const EditBrush& brush : brushes) {
    const std::vector<TileKey> own = tilesToPredict(brush);
    keys.insert(own.begin(), own.end());
  }
  return keys;
}

bool sharesAny(const std::set<TileKey>& some, const std::set<TileKey>& others) {
  return std::ranges::any_of(some, [&](const TileKey& key) { return others.contains(key); });
}

/// Puts a tile into a group, replacing any tile or change of seams that has the same key.
void putTile(TileGroup& group, ShownTile tile) {
  const TileKey key = tile.mesh.key;
  std::erase_if(group.seams, [&](const TileSeams& seams) { return seams.key == key; });
  std::erase_if(group.tiles, [&](const ShownTile& other) { return other.mesh.key == key; });
  group.tiles.push_back(std::move(tile));
}

}  // namespace

PredictedTiles::PredictedTiles(ClientState& state, Palette palette)
    : state_(state), palette_(std::move(palette)) {}

void PredictedTiles::show(TileGroup group) {
  const std::lock_guard lock(mutex_);
  if (const std::shared_ptr<const RevisedWorld> revised = std::exchange(group.revised, nullptr)) {
    palette_ = revised->configuration.palette;
    state_.world.revise(*revised);
  }
  complete_.reset();
  sequence_ = group.sequence;
  const std::set<TileKey> renewed = remember(group);
  // A client that only edits gets no group, and so pays nothing for predictions.
  if (!tiles_.empty() && !std::exchange(hasBegun_, true)) {
    state_.predictions.restart(kMaxStreamedPredictions);
    thread_ = std::jthread([this](const std::stop_token& stop) { followPredictions(stop); });
  }
  deliver(std::move(group), renewed, sharesAny(renewed, reached_));
}

void PredictedTiles::show(const ViewComplete& complete) {
  const std::lock_guard lock(mutex_);
  complete_ = complete;
  isAnnounced_ = false;
  sequence_ = completeSequence_ = complete.sequence;
  deliver({.sequence = sequence_}, {}, !reached_.empty());
}

void PredictedTiles::followPredictions(const std::stop_token& stop) {
  for (std::optional<std::uint64_t> version = 0;
       (version = state_.predictions.changeAfter(*version, stop));) {
    const std::lock_guard lock(mutex_);
    deliver({.sequence = sequence_}, {}, /*mustPredict=*/true);
  }
}

std::set<TileKey> PredictedTiles::remember(TileGroup& group) {
  std::set<TileKey> renewed;
  for (const TileKey& key : group.removed) {
    if (tiles_.erase(key) > 0) {
      renewed.insert(key);
      predictedHashes_.erase(key);
    }
  }
  for (ShownTile& tile : group.tiles) {
    std::string payload = std::exchange(tile.payload, {});
    if (const TileKey& key = tile.mesh.key;
        key.lod == 0 && state_.options.predictEdits && !state_.options.offline) {
      tiles_[key] = {std::move(payload), tile.mesh.hash, tile.seams,
                     group.sequence,     tile.water,     tile.instances};
      renewed.insert(key);
      predictedHashes_.erase(key);
    }
  }
  for (const auto& [key, seams] : group.seams) {
    if (const auto tile = tiles_.find(key); tile != tiles_.end()) {
      tile->second.seams = seams;
    }
  }
  return renewed;
}

/// Whether an accepted edit needs no more predicting, because its tiles hold it or none is held.
/// The server sends an edit's tiles in one group, so if one of them has the edit, they all do.
bool PredictedTiles::isOvertaken(const Predictions::Pending& prediction,
                                 const std::set<TileKey>& keys) const {
  bool isHeld = false;
  std::uint64_t newest = completeSequence_;
  for (const TileKey& key : keys) {
    if (const auto tile = tiles_.find(key); tile != tiles_.end()) {
      isHeld = true;
      newest = std::max(newest, tile->second.sequence);
    }
  }
  return prediction.sequence && (!isHeld || newest >= *prediction.sequence);
}

std::vector<TileSurface> PredictedTiles::predict(const std::set<TileKey>& renewed) {
  const auto payloadOf = [this](const TileKey& key) -> std::optional<std::string_view> {
    const auto tile = tiles_.find(key);
    return tile != tiles_.end() ? std::optional(std::string_view(tile->second.payload))
                                : std::nullopt;
  };
  // An edit's sequence may be unknown: its tiles can arrive before its receipt, and this client
  // gets no receipt for another client's edit. So an edit also counts as shown if its brushes
  // change nothing in the server's tiles.
  const auto isShownByServer = [&](std::span<const EditBrush> brushes) {
    PredictedSurfaces alone(payloadOf, palette_);
    return std::ranges::all_of(brushes, [&](const EditBrush& brush) {
      return alone.apply(brush) == PredictedSurfaces::Outcome::unchanged;
    });
  };
  PredictedSurfaces surfaces(payloadOf, palette_);
  reached_.clear();
  for (const Predictions::Pending& prediction : state_.predictions.pending()) {
    std::set<TileKey> keys = tilesReachedBy(*prediction.brushes);
    if (keys.empty() || isOvertaken(prediction, keys) ||
        (sharesAny(keys, renewed) && !sharesAny(keys, reached_) &&
         isShownByServer(*prediction.brushes))) {
      state_.predictions.confirm(prediction.number);
      continue;
    }
    for (const EditBrush& brush : *prediction.brushes) {
      surfaces.apply(brush);
    }
    reached_.merge(keys);
  }
  return surfaces.changedSurfaces();
}

void PredictedTiles::amend(TileGroup& group, const std::vector<TileSurface>& surfaces) {
  std::map<TileKey, std::uint64_t> shown = std::exchange(predictedHashes_, {});
  for (const TileSurface& surface : surfaces) {
    const Tile& tile = tiles_.at(surface.key);
    if (surface.hash == tile.hash) {
      continue;
    }
    predictedHashes_[surface.key] = surface.hash;
    const auto before = shown.extract(surface.key);
    if (before.empty() || before.mapped() != surface.hash) {
      putTile(group, {.mesh = buildMesh(surface, palette_),
                      .seams = tile.seams,
                      .water = tile.water,
                      .instances = tile.instances});
    }
  }
  for (const auto& [key, hash] : shown) {
    const Tile& tile = tiles_.at(key);
    std::string error;  // It has been decoded once before.
    putTile(group, {.mesh = tile.hash == 0 ? TileMesh{.key = key}
                                           : decodeTile(tile.payload, palette_, error).value(),
                    .seams = tile.seams,
                    .water = tile.water,
                    .instances = tile.instances});
  }
}

void PredictedTiles::deliver(TileGroup group, const std::set<TileKey>& renewed, bool mustPredict) {
  const std::vector<HeldTile> received = tilesOf(group);
  if (mustPredict) {
    amend(group, predict(renewed));
  }
  if (state_.options.materialWeights) {
    for (ShownTile& tile : group.tiles) {
      tile.weighted = weighMaterials(tile.mesh);
    }
  }
  if (!group.tiles.empty() || !group.removed.empty() || !group.seams.empty() ||
      !group.pieces.empty()) {
    state_.display.show(std::move(group), received);
    isAnnounced_ = false;
  }
  if (complete_ && predictedHashes_.empty() && !std::exchange(isAnnounced_, true)) {
    state_.display.show(*complete_);
  }
}

}  // namespace voxelforge::client
