#include "cli/load/sightings.h"

#include <algorithm>

namespace voxelforge::cli {
namespace {

/// The most arrivals that are kept for a tile. If more meshes than this arrive before a dig's
/// receipt, the dig is matched with a later mesh, and its delay is overstated.
constexpr std::size_t kMaxArrivals = 32;

}  // namespace

void DigBoard::post(const Dig& dig) {
  const std::lock_guard lock(mutex_);
  digs_.push_back(dig);
}

std::vector<Dig> DigBoard::after(std::size_t count) const {
  const std::lock_guard lock(mutex_);
  return {digs_.begin() + static_cast<std::ptrdiff_t>(count), digs_.end()};
}

void Sightings::note(const client::TileGroup& group, Clock::time_point now) {
  for (const VoxelForgeCore::TileKey& key : group.removed) {
    arrivals_.erase(key);
  }
  for (const client::ShownTile& tile : group.tiles) {
    if (tile.mesh.key.lod == 0) {
      std::deque<Arrival>& arrivals = arrivals_[tile.mesh.key];
      arrivals.push_back({group.sequence, now});
      if (arrivals.size() > kMaxArrivals) {
        arrivals.erase(arrivals.begin() + 1);
      }
    }
  }
}

void Sightings::match(Histogram& delays) {
  for (const Dig& dig : board_.after(readCount_)) {
    ++readCount_;
    if (dig.player != player_) {
      unmatched_.push_back(dig);
    }
  }
  std::erase_if(unmatched_, [&](const Dig& dig) {
    const auto tile = arrivals_.find(dig.key);
    if (tile == arrivals_.end() || tile->second.front().sequence >= dig.sequence) {
      return true;
    }
    const auto shown = std::ranges::lower_bound(tile->second, dig.sequence, {}, &Arrival::sequence);
    if (shown == tile->second.end()) {
      return false;
    }
    delays.add(shown->time - dig.submitted);
    return true;
  });
}

}  // namespace voxelforge::cli
