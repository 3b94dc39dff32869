#include "display.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "voxelforge/client/client.h"

namespace voxelforge::client {

using namespace VoxelForgeCore;

std::vector<HeldTile> tilesOf(const TileGroup& group) {
  std::vector<HeldTile> tiles;
  for (const ShownTile& tile : group.tiles) {
    tiles.push_back({tile.mesh.key, tile.displayHash});
  }
  return tiles;
}

void Display::show(TileGroup group) {
  const std::vector<HeldTile> received = tilesOf(group);
  show(std::move(group), received);
}

void Display::show(TileGroup group, std::span<const HeldTile> received) {
  const std::lock_guard lock(mutex_);
  for (const TileKey& key : group.removed) {
    tiles_.erase(key);
  }
  for (const auto& [key, hash] : received) {
    tiles_[key] = {hash, group.sequence};
  }
  for (const std::vector<TileKey>& level : group.affectedByLod) {
    for (const TileKey& key : level) {
      if (const auto tile = tiles_.find(key); tile != tiles_.end()) {
        tile->second.sequence = group.sequence;
      }
    }
  }
  events_.push(std::move(group));
  answerWaits();
}

void Display::show(const ViewComplete& complete) {
  const std::lock_guard lock(mutex_);
  completeSequence_ = complete.sequence;
  events_.push(complete);
  answerWaits();
}

void Display::show(Reset reset) {
  const std::lock_guard lock(mutex_);
  tiles_.clear();
  completeSequence_ = 0;
  waits_.clear();
  events_.push(std::move(reset));
}

std::vector<HeldTile> Display::held() const {
  const std::lock_guard lock(mutex_);
  std::vector<HeldTile> held;
  for (const auto& [key, tile] : tiles_) {
    held.push_back({key, tile.hash});
  }
  return held;
}

absl::StatusOr<std::uint64_t> Display::awaitTiles(const VoxelBox& box, std::uint64_t minSequence) {
  std::string error;
  std::optional<std::vector<TileKey>> keys = tilesInBox(box, 0, kMaxAwaitedTiles, error);
  if (!keys) {
    return absl::InvalidArgumentError("boxVoxels: " + error);
  }
  const std::lock_guard lock(mutex_);
  if (waits_.size() >= kMaxAwaitedBoxes) {
    return absl::ResourceExhaustedError(
        absl::StrCat(kMaxAwaitedBoxes, " boxes are awaited; cancel those that are out of view"));
  }
  waits_[++lastWaitNumber_] = {*std::move(keys), minSequence};
  answerWaits();
  return lastWaitNumber_;
}

void Display::cancelWait(std::uint64_t number) {
  const std::lock_guard lock(mutex_);
  waits_.erase(number);
}

std::optional<std::uint64_t> Display::readySequence(Wait& wait) const {
  std::uint64_t oldest = UINT64_MAX;
  for (std::size_t checked = 0; checked < wait.keys.size(); ++checked) {
    const auto tile = tiles_.find(wait.keys[wait.lacking]);
    if (tile == tiles_.end()) {
      return std::nullopt;
    }
    oldest = std::min(oldest, std::max(tile->second.sequence, completeSequence_));
    if (oldest < wait.minSequence) {
      return std::nullopt;
    }
    wait.lacking = (wait.lacking + 1) % wait.keys.size();
  }
  return oldest;
}

void Display::answerWaits() {
  for (auto wait = waits_.begin(); wait != waits_.end();) {
    if (const std::optional<std::uint64_t> sequence = readySequence(wait->second)) {
      events_.push(TilesReady{wait->first, *sequence});
      wait = waits_.erase(wait);
    } else {
      ++wait;
    }
  }
}

}  // namespace voxelforge::client
