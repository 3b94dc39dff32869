// Decides when a viewer's coarse tiles are meshed again after edits.
#pragma once

#include <array>
#include <optional>

#include "VoxelForgeCore/internal/view_planner.h"
#include "server/schedule/fair_queue.h"

namespace voxelforge::server {

/// One dig reaches a coarse tile of every player in sight, and changes it little. So the first
/// change at a level is shown at once, and that level then pauses for a time for each tile shown,
/// while later changes gather. For one thread at a time.
class CoarseCoalescer {
 public:
  using Time = SteadyClock::time_point;

  static constexpr std::chrono::seconds kMaxPause{10};

  /// Releases the planner's waiting tiles that are due. Gives the time to call again, if any are
  /// left.
  std::optional<Time> release(VoxelForgeCore::ViewPlanner& planner, Time now,
                              SteadyClock::duration pausePerTile);

  /// Call this when a viewer has finished all but its waiting tiles. Under steady digging, new
  /// tiles start to wait during each release, so the view would never be complete. So after a
  /// release of every level, the next few calls return true and make `release` ignore the pauses.
  bool hurry();
  void noteComplete() { hurriesLeft_ = 0; }

 private:
  std::array<Time, VoxelForgeCore::kMaxLod + 1> pausedUntil_{};
  int hurriesLeft_ = 0;
  bool isHurried_ = false;
};

}  // namespace voxelforge::server
