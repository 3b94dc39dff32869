// The edits that wait for the sequencer, and whose turn it is.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "server/authority/pacer.h"
#include "server/authority/submission.h"
#include "server/authority/survey.h"

namespace voxelforge::server {

struct QueuedEdit {
  /// The request is normalised.
  explicit QueuedEdit(Submission waiting);

  Submission submission;
  /// A hash of the caller or, where callers have no names, of the lane.
  std::size_t sender{};
  /// It is a rollback or a new route, whose cost is not known beforehand.
  bool mayRunLong{};
  /// Of the brushes whose yields will be needed.
  std::vector<core::VoxelBox> reaches;
  /// About how long its admission takes.
  double costSeconds{};
  /// Its turn had no room for its sender's next edit.
  bool isInFullTurn{};
  /// The processor time that its admission did take.
  double spentSeconds{};
  /// Null unless it is too large for a turn. Done by the time that it is in a batch.
  std::unique_ptr<Survey> survey;
};

/// Each sender has a queue, and gives a batch no more than one turn's worth of it. While several
/// senders are at work, turns are short and paced. An edit that is too large for a turn is surveyed
/// first, and meanwhile holds back only its sender and the edits that touch it. For one thread at a
/// time.
class Turns {
 public:
  /// `onSurveyed` is called on a survey's thread, when an edit may have become ready. It must not
  /// wait for whoever destroys a QueuedEdit.
  explicit Turns(std::function<void()> onSurveyed) : onSurveyed_(std::move(onSurveyed)) {}

  /// Returns false if its sender has enough waiting for its next few turns.
  bool add(QueuedEdit edit);
  std::size_t size() const { return size_; }
  bool holdsEditOf(std::size_t sender) const { return queuesBySender_.contains(sender); }

  /// Empty if none is ready. `newest` holds all that earlier batches appended.
  std::vector<QueuedEdit> takeBatch(const core::WorldView& newest);
  std::vector<QueuedEdit> takeAll();
  /// When the first sender that `takeBatch` last found resting may go on.
  std::optional<Pacer::Time> firstRestEnd() const { return firstRestEnd_; }

  /// Charges the senders of a batch with the processor time that it took in all. Those that filled
  /// their turn pay by the clock instead, and so rest longer while the machine is busy.
  void charge(std::span<const QueuedEdit> batch, double processorSeconds, double clockSeconds);
  /// A short turn lasts about as long as a commit, so that neither takes most of the time.
  void noteCommit(double seconds);

 private:
  using Clock = std::chrono::steady_clock;
  struct Queue {
    std::size_t sender;
    std::deque<QueuedEdit> edits;
    /// By what factor its last few edits took longer than expected. Its turns hold that much less.
    double overrun = 1;
    bool isNew = true;
  };
  class Batch;

  double shortTurnSeconds() const;
  /// Of a sender with no company.
  double loneTurnSeconds() const;

  const std::function<void()> onSurveyed_;
  /// The one that has waited longest for a turn is first. None is empty.
  std::list<Queue> queues_;
  std::map<std::size_t, Queue*> queuesBySender_;
  std::size_t size_ = 0;

  Pacer pacer_;
  std::optional<Pacer::Time> firstRestEnd_;
  double commitSeconds_ = 0;
};

}  // namespace voxelforge::server
