#include "server/audience.h"

#include <algorithm>
#include <cmath>

namespace voxelforge::server {
namespace {

/// For each core. A watcher's turn sends a message, and these fill about a third of the core.
constexpr int kWatcherTurnsPerSecond = 4000;
/// What is far from a viewer can wait.
constexpr int kViewerTurnsPerSecond = 400;

constexpr double kCellVoxels = 2 * Audience::kNearVoxels;
/// A larger brush, or more brushes at once, are left to the rounds.
constexpr int kMaxCellsAcross = 4;
constexpr std::size_t kMaxBrushesPerEntry = 256;

core::Vec3i cellOf(const core::Vec3d& position, double offset = 0) {
  core::Vec3i cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<int>(std::floor((position[axis] + offset) / kCellVoxels));
  }
  return cell;
}

void addCellsNear(const core::VoxelBox& box, std::set<core::Vec3i>& cells) {
  const core::Vec3i low = cellOf(box.low, -Audience::kNearVoxels);
  const core::Vec3i high = cellOf(box.high, Audience::kNearVoxels);
  if (std::max({high.x - low.x, high.y - low.y, high.z - low.z}) >= kMaxCellsAcross) {
    return;
  }
  for (int x = low.x; x <= high.x; ++x) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z) {
        cells.insert({x, y, z});
      }
    }
  }
}

}  // namespace

Audience::Seat::Seat(Audience& audience, std::weak_ptr<SerialTask> task)
    : audience_(std::static_pointer_cast<Audience>(audience.shared_from_this())),
      task_(std::move(task)) {
  ++audience_->seatCount_;
}

Audience::Seat::~Seat() {
  moveTo({});
  --audience_->seatCount_;
}

void Audience::Seat::moveTo(std::span<const core::Vec3d> viewpointsVoxels) {
  std::set<core::Vec3i> cells;
  for (const core::Vec3d& viewpoint : viewpointsVoxels) {
    cells.insert(cellOf(viewpoint));
  }
  if (cells == cells_) {
    return;
  }
  const std::lock_guard lock(audience_->mutex_);
  auto& seatsByCell = audience_->seatsByCell_;
  for (const core::Vec3i& cell : std::exchange(cells_, std::move(cells))) {
    seatsByCell[cell].erase(this);
    if (seatsByCell[cell].empty()) {
      seatsByCell.erase(cell);
    }
  }
  for (const core::Vec3i& cell : cells_) {
    seatsByCell[cell].insert(this);
  }
}

Audience::Audience(WorkerPool& pool, const Timeline& timeline)
    : SerialTask(pool),
      timeline_(timeline),
      seenSequence_(timeline.head().sequence),
      watchers_(kWatcherTurnsPerSecond * pool.coreCount()),
      viewers_(kViewerTurnsPerSecond * pool.coreCount()) {}

void Audience::add(std::weak_ptr<SerialTask> task, Interest interest) {
  const std::lock_guard lock(mutex_);
  roundsOf(interest).add(std::move(task));
}

void Audience::run() {
  const core::WorldView view = timeline_.newest().view;
  const std::set<core::Vec3i> cells = cellsNearNewEdits(view);
  const bool hasNews = std::exchange(seenSequence_, view.sequence()) != view.sequence();
  const bool isOpen = timeline_.checkOpen().ok();

  Rounds::Tasks due;  // Destroyed outside the lock, since a task may own a seat.
  std::unique_lock lock(mutex_);
  for (const core::Vec3i& cell : cells) {
    if (const auto seats = seatsByCell_.find(cell); seats != seatsByCell_.end()) {
      for (const Seat* seat : seats->second) {
        due.push_back(seat->task_.lock());
      }
    }
  }
  for (Rounds* rounds : {&watchers_, &viewers_}) {
    if (hasNews) {
      rounds->begin();
    }
    if (const auto next = rounds->advance(SteadyClock::now(), due)) {
      wakeBy(*next);
    }
  }
  if (!isOpen) {
    for (const Rounds* rounds : {&bystanders_, &watchers_, &viewers_}) {
      rounds->appendAll(due);
    }
  }
  lock.unlock();
  for (const std::shared_ptr<SerialTask>& task : due) {
    if (task) {
      task->wake();
    }
  }
}

std::set<core::Vec3i> Audience::cellsNearNewEdits(const core::WorldView& view) const {
  std::set<core::Vec3i> cells;
  for (std::uint64_t sequence = seenSequence_ + 1; seatCount_ > 0 && sequence <= view.sequence();
       ++sequence) {
    const std::vector<core::EditBrush> brushes = view.brushesChangedBy(sequence);
    if (brushes.size() <= kMaxBrushesPerEntry) {
      for (const core::EditBrush& brush : brushes) {
        addCellsNear(core::brushReach(brush), cells);
      }
    }
  }
  return cells;
}

Rounds& Audience::roundsOf(Interest interest) {
  if (interest == Interest::closing) {
    return bystanders_;
  }
  return interest == Interest::log ? watchers_ : viewers_;
}

}  // namespace voxelforge::server
