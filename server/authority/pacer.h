// Keeps one sender from taking the sequencer's time while others are editing too.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>

namespace voxelforge::server {

/// A sender that has company rests for three times the time that it has used. A sender is
/// known only by a hash, as its name may have to be forgotten. For one thread at a time.
class Pacer {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void noteActive(std::size_t sender, Time now);
  /// Whether another sender was active a moment ago.
  bool hasCompany(std::size_t sender, Time now) const { return now < aloneFrom(sender); }

  /// An action that may run long, such as a rollback, cannot be cut into turns. So one that did
  /// puts off the sender's next of its kind, for long enough that few of the others' edits wait for
  /// one.
  void charge(std::size_t sender, double seconds, bool mayRunLong, Time now);
  /// When the sender's next edit may go, as things stand.
  Time restEnd(std::size_t sender, bool mayRunLong) const;

 private:
  struct Debt {
    Time paidAt;
    Time nextLongAt;
  };

  Time aloneFrom(std::size_t sender) const;

  std::map<std::size_t, Debt> debts_;
  /// The size at which those that are paid are next dropped.
  std::size_t sweepSize_ = 0;

  std::size_t latestSender_ = 0;
  /// Until when that sender is company for the others, and the others for it.
  Time latestUntil_;
  Time othersUntil_;
};

}  // namespace voxelforge::server
