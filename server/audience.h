// Tells each open stream of the log's changes, as soon as it needs to know and no more often.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "server/authority/timeline.h"
#include "server/work/rounds.h"

namespace voxelforge::server {

/// What a task is woken for. All are woken when the timeline closes.
enum class Interest : std::uint8_t {
  closing,
  /// New entries, in quick rounds.
  log,
  /// New entries, in slow rounds, and at once for those near its Seat.
  terrain,
};

/// Waking every stream for every edit would cost players times edits. Thread-safe. Subscribe it to
/// its timeline, which must last until the pool is stopped.
class Audience final : public SerialTask {
 public:
  /// Where a viewer is. For one thread at a time.
  class Seat {
   public:
    Seat(Audience& audience, std::weak_ptr<SerialTask> task);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    /// An edit within `kNearVoxels` of one of these wakes the task at once.
    void moveTo(std::span<const core::Vec3d> viewpointsVoxels);

   private:
    friend class Audience;

    const std::shared_ptr<Audience> audience_;
    const std::weak_ptr<SerialTask> task_;
    std::set<core::Vec3i> cells_;
  };

  /// As far as the level-0 tiles of the smallest view reach.
  static constexpr double kNearVoxels = 128;

  Audience(WorkerPool& pool, const Timeline& timeline);

  /// For as long as the task lives.
  void add(std::weak_ptr<SerialTask> task, Interest interest);
  int seatCount() const { return seatCount_; }

 private:
  void run() override;
  std::set<core::Vec3i> cellsNearNewEdits(const core::WorldView& view) const;
  Rounds& roundsOf(Interest interest);

  const Timeline& timeline_;
  /// The run's own.
  std::uint64_t seenSequence_;
  std::atomic<int> seatCount_ = 0;

  std::mutex mutex_;
  /// Never begun.
  Rounds bystanders_{1};
  Rounds watchers_;
  Rounds viewers_;
  /// Only the cells that have some.
  std::map<core::Vec3i, std::set<const Seat*>> seatsByCell_;
};

}  // namespace voxelforge::server
