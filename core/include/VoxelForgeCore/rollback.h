// Taking entries out of the world without taking them out of its log.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace VoxelForgeCore {

/// With this many, a rollback still fits in a message of about 1 MiB.
inline constexpr std::size_t kMaxRollbackRanges = 131'072;
/// How deep rollbacks of rollbacks may go, since a new one has to revisit all those under it.
inline constexpr int kMaxRollbackDepth = 64;

/// Both ends are included, and `last` is not below `first`.
struct SequenceRange {
  std::uint64_t first{};
  std::uint64_t last{};

  friend bool operator==(const SequenceRange&, const SequenceRange&) = default;
};

/// Sorted ranges that neither overlap nor touch.
using SequenceSet = std::vector<SequenceRange>;

/// The set that covers the same sequences as these ranges, which may overlap and be in any order.
SequenceSet mergeRanges(std::vector<SequenceRange> ranges);
/// How many sequences the set covers.
std::uint64_t countSequences(const SequenceSet& set);

/// An entry is active unless an active later rollback names it. The terrain is that of the active
/// entries alone, bit for bit, so rolling back a rollback restores what it took out.
struct Rollback {
  /// Earlier transactions, revisions or rollbacks.
  SequenceSet entries;
  std::string reason;

  friend bool operator==(const Rollback&, const Rollback&) = default;
};

/// The transactions and revisions that a rollback changes, also through the rollbacks that it
/// names.
struct RollbackEffect {
  SequenceSet reverted;
  SequenceSet restored;

  friend bool operator==(const RollbackEffect&, const RollbackEffect&) = default;
};

}  // namespace VoxelForgeCore
