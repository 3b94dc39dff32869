#include "server/history/subscribers.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "server/base/boxes.h"

namespace voxelforge::server {
namespace {

/// The least interval between a stream's wakes is this, times the number of streams for each core.
/// Each wake of a log watcher sends a message, and its interval keeps watchers to about a third of
/// the cores. Terrain has a longer interval, since edits far from a viewer can wait.
constexpr SteadyClock::duration intervalPerStream(Topic topic) {
  return std::chrono::microseconds(topic == Topic::terrain ? 2500 : 200);
}

constexpr double kCellVoxels = 2 * Subscribers::kNearVoxels;
/// Viewers are not woken at once for a brush whose surroundings span more cells than this, or for
/// more brushes than a transaction can hold. They hear of those as they do of distant edits.
constexpr int kMaxCellsAcross = 4;

core::Vec3i cellOf(const core::Vec3d& position, double offset = 0) {
  core::Vec3i cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<int>(std::floor((position[axis] + offset) / kCellVoxels));
  }
  return cell;
}

void addCellsNear(const core::VoxelBox& box, std::set<core::Vec3i>& cells) {
  const core::Vec3i low = cellOf(box.low, -Subscribers::kNearVoxels);
  const core::Vec3i high = cellOf(box.high, Subscribers::kNearVoxels);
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

void Subscribers::noteChange(std::span<const core::VoxelBox> reaches) {
  const std::lock_guard lock(mutex_);
  hasUnpublishedChange_ = true;
  for (const auto& [subscription, box] : boxes_) {
    if (std::ranges::any_of(reaches, std::bind_front(meets, box))) {
      near_.insert(subscription);
    }
  }
  if (byCell_.empty() || reaches.size() > core::kMaxBrushesPerTransaction) {
    return;
  }
  std::set<core::Vec3i> cells;
  for (const core::VoxelBox& reach : reaches) {
    addCellsNear(reach, cells);
  }
  for (const core::Vec3i& cell : cells) {
    if (const auto found = byCell_.find(cell); found != byCell_.end()) {
      near_.insert(found->second.begin(), found->second.end());
    }
  }
}

void Subscribers::publish(std::uint64_t sequence) {
  const auto now = SteadyClock::now();
  std::vector<Wake> wakes;
  {
    const std::lock_guard lock(mutex_);
    sequence_ = sequence;
    hasUnpublishedChange_ = false;
    for (Subscription* subscription : std::exchange(near_, {})) {
      waiting_.erase(subscription);
      wakes.push_back({subscription->task_, now});
    }
    for (Subscription* subscription : std::exchange(waiting_, {})) {
      wakes.push_back(nextWake(*subscription, now));
    }
  }
  for (const Wake& wake : wakes) {
    deliver(wake, now);
  }
}

void Subscribers::wakeAll() {
  std::vector<Wake> wakes;
  {
    const std::lock_guard lock(mutex_);
    for (const std::set<Subscription*>& ofTopic : all_) {
      for (const Subscription* subscription : ofTopic) {
        wakes.push_back({subscription->task_});
      }
    }
  }
  for (const Wake& wake : wakes) {
    deliver(wake, SteadyClock::now());
  }
}

double Subscribers::countPerCore(Topic topic) const {
  const std::lock_guard lock(mutex_);
  return static_cast<double>(all_.at(static_cast<std::size_t>(topic)).size()) / coreCount_;
}

bool Subscribers::hasViewpointNear(const core::VoxelBox& box) const {
  std::set<core::Vec3i> cells;
  addCellsNear(box, cells);
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(cells,
                             [&](const core::Vec3i& cell) { return byCell_.contains(cell); });
}

Subscribers::Wake Subscribers::nextWake(Subscription& subscription,
                                        SteadyClock::time_point now) const {
  const Topic topic = subscription.topic_;
  const auto interval =
      intervalPerStream(topic) * std::ssize(all_.at(static_cast<std::size_t>(topic))) / coreCount_;
  subscription.wakeTime_ = std::max(now, subscription.wakeTime_ + interval);
  return {subscription.task_, subscription.wakeTime_};
}

void Subscribers::deliver(const Wake& wake, SteadyClock::time_point now) {
  if (const std::shared_ptr<SerialTask> task = wake.task.lock()) {
    wake.time <= now ? task->wake() : task->wakeAt(wake.time);
  }
}

Subscription::~Subscription() {
  moveTo({});
  const std::lock_guard lock(subscribers_.mutex_);
  subscribers_.all_.at(static_cast<std::size_t>(topic_)).erase(this);
  subscribers_.waiting_.erase(this);
  subscribers_.near_.erase(this);
  subscribers_.boxes_.erase(this);
}

void Subscription::open(SerialTask& task) {
  if (task_.expired()) {
    const std::lock_guard lock(subscribers_.mutex_);
    task_ = task.weak_from_this();
    subscribers_.all_.at(static_cast<std::size_t>(topic_)).insert(this);
  }
}

void Subscription::awaitEntryAfter(std::uint64_t sequence) {
  std::unique_lock lock(subscribers_.mutex_);
  const auto now = SteadyClock::now();
  if (wakeTime_ > now) {
    return;
  }
  if (subscribers_.sequence_ <= sequence) {
    subscribers_.waiting_.insert(this);
    return;
  }
  const Subscribers::Wake wake = subscribers_.nextWake(*this, now);
  lock.unlock();
  Subscribers::deliver(wake, now);
}

void Subscription::watchBox(const core::VoxelBox& box, std::uint64_t sequence) {
  std::unique_lock lock(subscribers_.mutex_);
  subscribers_.boxes_[this] = box;
  if (subscribers_.hasUnpublishedChange_) {
    subscribers_.near_.insert(this);
  } else if (subscribers_.sequence_ > sequence) {
    lock.unlock();
    Subscribers::deliver({task_}, SteadyClock::now());
  }
}

void Subscription::moveTo(std::span<const core::Vec3d> viewpointsVoxels) {
  std::set<core::Vec3i> cells;
  for (const core::Vec3d& viewpoint : viewpointsVoxels) {
    cells.insert(cellOf(viewpoint));
  }
  if (cells == cells_) {
    return;
  }
  const std::lock_guard lock(subscribers_.mutex_);
  auto& byCell = subscribers_.byCell_;
  for (const core::Vec3i& cell : std::exchange(cells_, std::move(cells))) {
    byCell[cell].erase(this);
    if (byCell[cell].empty()) {
      byCell.erase(cell);
    }
  }
  for (const core::Vec3i& cell : cells_) {
    byCell[cell].insert(this);
  }
}

}  // namespace voxelforge::server
