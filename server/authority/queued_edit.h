// A submission between its arrival and its answer.
#pragma once

#include <chrono>
#include <optional>

#include "server/authority/measurement.h"
#include "server/authority/submission.h"

namespace voxelforge::server {

struct QueuedEdit {
  /// The estimated cost to the sequencer of the smallest request, and of each further brush.
  static constexpr std::chrono::microseconds kLeastCost{25};
  static constexpr std::chrono::milliseconds kLargeCost{3};

  /// A large edit would take the sequencer too long to measure again, so it reserves its place.
  bool isLarge() const { return cost >= kLargeCost; }

  Submission submission;
  /// Null if it has no brushes, or is likely to be refused.
  SharedProposal proposal;
  std::optional<Measurement> measurement;
  /// The revision whose palette the proposal was made with.
  std::uint64_t revisedAt{};
  /// About how long measuring it takes.
  SteadyClock::duration cost = kLeastCost;
};

}  // namespace voxelforge::server
