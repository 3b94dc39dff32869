#include "server/tiles/coarse_coalescer.h"

#include <algorithm>
#include <utility>

namespace voxelforge::server {
namespace {

constexpr int kMaxHurries = 3;

}  // namespace

std::optional<CoarseCoalescer::Time> CoarseCoalescer::release(VoxelForgeCore::ViewPlanner& planner,
                                                              Time now,
                                                              SteadyClock::duration pausePerTile) {
  const bool isHurried = std::exchange(isHurried_, false);
  std::optional<Time> next;
  // Releasing a level also releases all finer levels, so that at times no tile is waiting.
  bool isDue = isHurried;
  for (int lod = VoxelForgeCore::kMaxLod; lod > 0; --lod) {
    const auto count = static_cast<int>(planner.waitingCount(lod));
    if (count == 0) {
      continue;
    }
    Time& pausedUntil = pausedUntil_.at(lod);
    isDue = isDue || pausedUntil <= now;
    if (isDue) {
      planner.releaseWaiting(lod);
      pausedUntil = std::min(std::max(pausedUntil, now) + count * pausePerTile, now + kMaxPause);
    } else {
      next = std::min(next.value_or(Time::max()), pausedUntil);
    }
  }
  if (isDue && !isHurried && !next) {
    hurriesLeft_ = kMaxHurries;
  }
  return next;
}

bool CoarseCoalescer::hurry() {
  isHurried_ = hurriesLeft_ > 0;
  hurriesLeft_ -= isHurried_ ? 1 : 0;
  return isHurried_;
}

}  // namespace voxelforge::server
