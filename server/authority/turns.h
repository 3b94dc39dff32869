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
#include <string>
#include <utility>
#include <vector>

#include "server/authority/submission.h"
#include "server/authority/survey.h"

namespace voxelforge::server {

struct QueuedEdit {
  /// The request is normalised.
  explicit QueuedEdit(Submission waiting);

  Submission submission;
  /// Of the brushes whose yields will be needed.
  std::vector<core::VoxelBox> reaches;
  /// About how long its admission takes.
  double costSeconds{};
  /// Null unless it is too large for a turn. Done by the time that it is in a batch.
  std::unique_ptr<Survey> survey;
};

/// Each sender has a queue, and gives a batch no more than one turn's worth of it. Turns are short
/// while several senders are at work. An edit that is too large for a turn is surveyed first, and
/// meanwhile holds back only its sender and the edits that touch it. For one thread at a time.
class Turns {
 public:
  /// `onSurveyed` is called on a survey's thread, when an edit may have become ready. It must not
  /// wait for whoever destroys a QueuedEdit.
  explicit Turns(std::function<void()> onSurveyed) : onSurveyed_(std::move(onSurveyed)) {}

  void add(QueuedEdit edit);
  std::size_t size() const { return size_; }

  /// Empty if none is ready. `newest` holds all that earlier batches appended.
  std::vector<QueuedEdit> takeBatch(const core::WorldView& newest);
  std::vector<QueuedEdit> takeAll();

  /// A short turn lasts about as long as a commit, so that neither takes most of the time.
  void noteCommit(double seconds);

 private:
  using Clock = std::chrono::steady_clock;
  /// The caller or, where callers have no names, the lane.
  using Sender = std::pair<std::string, const Lane*>;
  struct Queue {
    Sender sender;
    std::deque<QueuedEdit> edits;
  };
  class Batch;

  double turnSeconds() const;

  const std::function<void()> onSurveyed_;
  /// The one that has waited longest for a turn is first. None is empty.
  std::list<Queue> queues_;
  std::map<Sender, Queue*> queuesBySender_;
  std::size_t size_ = 0;

  std::optional<std::size_t> lastSenderHash_;
  Clock::time_point sharedUntil_;
  double commitSeconds_ = 0;
};

}  // namespace voxelforge::server
