// The edits that wait for the sequencer, and which of them make the next batch.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <list>
#include <optional>
#include <vector>

#include "server/authority/queued_edit.h"
#include "server/history/timeline.h"
#include "server/schedule/worker_pool.h"

namespace voxelforge::server {

/// Senders take turns in a fair queue, and each keeps its order. When a large edit's turn comes it
/// reserves its place while a worker measures it, which holds back only its sender and the edits
/// that reach that place. For one thread at a time.
class Batcher {
 public:
  /// A worker calls `onMeasured` when a large edit may have become ready. The references must last
  /// until the pool is stopped.
  Batcher(WorkerPool& pool, const Timeline& timeline, std::function<void()> onMeasured)
      : pool_(pool), timeline_(timeline), onMeasured_(std::move(onMeasured)) {}

  void add(QueuedEdit edit);
  /// Empty if none is ready. All that earlier batches appended must be published.
  std::vector<QueuedEdit> takeBatch();
  std::vector<QueuedEdit> takeAll();

  void charge(Flow flow, SteadyClock::duration cost) { queue_.charge(flow, cost); }

 private:
  struct Reservation {
    QueuedEdit edit;
    /// Valid while the place is reserved.
    std::future<Measurement> measuring;
    /// A rollback's reach is not known beforehand, so rollbacks are held back only while an edit is
    /// being measured for the second time.
    bool isSecondTry = false;
  };

  void startMeasuring();
  std::vector<QueuedEdit> takeMeasured();
  bool isEligible(Flow flow, const QueuedEdit& edit) const;
  bool disturbsReservation(const QueuedEdit& edit) const;

  WorkerPool& pool_;
  const Timeline& timeline_;
  const std::function<void()> onMeasured_;

  FairQueue<QueuedEdit> queue_;
  /// Oldest first, and at most one for each flow.
  std::list<Reservation> reservations_;
  /// An edit that needs a batch to itself, and whose turn came while another batch was being
  /// filled.
  std::optional<QueuedEdit> next_;
};

}  // namespace voxelforge::server
