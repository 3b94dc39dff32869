#include "display.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <unordered_set>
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

void Display::setWorld(std::uint64_t revisedAt, std::size_t layerCount) {
  const std::lock_guard lock(mutex_);
  revisedAt_ = revisedAt;
  layerCount_ = layerCount;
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
  for (ShownTile& tile : group.tiles) {
    replaceInstances(tile, group.removedInstances);
  }
  for (const auto& [key, hash] : received) {
    Tile& tile = tiles_[key];
    tile.hash = hash;
    tile.sequence = group.sequence;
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

void Display::replaceInstances(ShownTile& tile, std::vector<Instance>& removed) {
  const auto isUnknown = [&](const Instance& instance) { return instance.layer >= layerCount_; };
  // A tile of the world before a revision may still be on its way, and is soon replaced.
  if (tile.instances && std::ranges::any_of(tile.instances->instances, isUnknown)) {
    tile.instances = nullptr;
  }
  Tile& held = tiles_[tile.mesh.key];
  const std::shared_ptr<const TileInstances> before = std::exchange(held.instances, tile.instances);
  // Instances that a revision removes are not reported, since a game would show them toppling.
  const bool mayBeRevised = std::max(held.sequence, completeSequence_) < revisedAt_;
  if (!before || mayBeRevised || (tile.instances && tile.instances->hash == before->hash)) {
    return;
  }
  std::unordered_set<std::uint64_t> kept;
  if (tile.instances) {
    for (const Instance& instance : tile.instances->instances) {
      kept.insert(instance.id);
    }
  }
  std::ranges::copy_if(before->instances, std::back_inserter(removed),
                       [&](const Instance& instance) { return !kept.contains(instance.id); });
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
