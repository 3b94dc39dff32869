// Tells each open stream of the log's changes, as soon as it needs to know and no more often.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "VoxelForgeCore/edit.h"
#include "server/schedule/serial_task.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

class Subscription;

/// What a stream follows. Each has its own least interval between two wakes of one stream.
enum class Topic : std::uint8_t { nothing, log, terrain };

/// Waking every stream for every edit would cost streams times edits, so wakes are coalesced. The
/// least interval grows with the number of streams: a few hear of each entry at once, and many
/// together take a bounded part of the cores. Thread-safe.
class Subscribers {
 public:
  /// As far as the level-0 tiles of the smallest view reach.
  static constexpr double kNearVoxels = 128;

  explicit Subscribers(int coreCount) : coreCount_(coreCount) {}

  /// Takes what an entry changes, before it is published.
  void noteChange(std::span<const core::VoxelBox> reaches);
  /// Wakes those who wait for an entry, and those near the changes.
  void publish(std::uint64_t sequence);
  void wakeAll();

  double countPerCore(Topic topic) const;
  /// True if a viewpoint is within `kNearVoxels` of a box no wider than a few tiles, and false if
  /// none is within three times that along every axis.
  bool hasViewpointNear(const core::VoxelBox& box) const;

 private:
  friend class Subscription;

  struct Wake {
    std::weak_ptr<SerialTask> task;
    SteadyClock::time_point time;
  };

  /// Needs the lock.
  Wake nextWake(Subscription& subscription, SteadyClock::time_point now) const;
  /// Call this without the lock. It may drop the last reference to a task, and destroying the
  /// task's subscription takes the lock.
  static void deliver(const Wake& wake, SteadyClock::time_point now);

  const int coreCount_;

  mutable std::mutex mutex_;
  std::uint64_t sequence_ = 0;
  /// By topic.
  std::array<std::set<Subscription*>, 3> all_;
  std::set<Subscription*> waiting_;
  /// It holds only the cells that have a subscriber.
  std::map<core::Vec3i, std::set<Subscription*>> byCell_;
  /// The subscribers near a change that is not yet published.
  std::set<Subscription*> near_;
  std::map<Subscription*, core::VoxelBox> boxes_;
  bool hasUnpublishedChange_ = false;
};

/// A task's registration with `Subscribers`, which must outlive it. Only the task's own runs may
/// use it.
class Subscription {
 public:
  Subscription(Subscribers& subscribers, Topic topic) : subscribers_(subscribers), topic_(topic) {}
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription();

  /// Call this first. From then on, the task is woken when the timeline closes.
  void open(SerialTask& task);
  /// Wakes the task once, when there is a later entry and the least interval has passed.
  void awaitEntryAfter(std::uint64_t sequence);
  /// An edit within `kNearVoxels` of one of these wakes the task at once.
  void moveTo(std::span<const core::Vec3d> viewpointsVoxels);
  /// From now on, a change that meets this closed box wakes the task at once. So does any entry
  /// after `sequence` that came before this call.
  void watchBox(const core::VoxelBox& box, std::uint64_t sequence);

 private:
  friend class Subscribers;

  Subscribers& subscribers_;
  const Topic topic_;
  std::weak_ptr<SerialTask> task_;
  std::set<core::Vec3i> cells_;
  /// The time of the last wake for an entry, which may lie ahead. The subscribers' lock guards it.
  SteadyClock::time_point wakeTime_;
};

}  // namespace voxelforge::server
