#include "server/authority/survey.h"

#include <algorithm>

#include "server/thread_stopwatch.h"

namespace voxelforge::server {

Survey::Survey(core::WorldView view, std::vector<core::EditBrush> brushes,
               std::function<void()> onDone)
    : sequence_(view.sequence()) {
  std::ranges::transform(brushes, std::back_inserter(reaches_), core::brushReach);
  thread_ = std::jthread(
      [this, view = std::move(view), brushes = std::move(brushes), onDone = std::move(onDone)] {
        const ThreadStopwatch stopwatch;
        yields_ = view.measureYields(brushes);
        processorSeconds_ = stopwatch.seconds();
        isDone_ = true;
        onDone();
      });
}

bool Survey::isDisturbedBy(const core::VoxelBox& reach) const {
  return std::ranges::any_of(reaches_,
                             [&](const core::VoxelBox& own) { return meets(own, reach); });
}

bool Survey::isDisturbedIn(const core::WorldView& later) const {
  const auto disturbs = [this](const core::EditBrush& brush) {
    return isDisturbedBy(core::brushReach(brush));
  };
  for (std::uint64_t sequence = sequence_ + 1; sequence <= later.sequence(); ++sequence) {
    if (std::ranges::any_of(later.brushesChangedBy(sequence), disturbs)) {
      return true;
    }
  }
  return false;
}

}  // namespace voxelforge::server
