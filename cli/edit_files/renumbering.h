#pragma once

#include <cstdint>
#include <vector>

#include "VoxelForgeCore/rollback.h"

namespace voxelforge::cli {

/// The sequences that a file's entries got in the log that they went into, so that the file's
/// rollbacks can name the same entries there. For one thread at a time.
class Renumbering {
 public:
  /// A `source` that is not above the last one marks the start of another file. What was recorded
  /// for that source and later ones is then dropped.
  void add(std::uint64_t source, std::uint64_t target);

  /// Leaves out the entries that got no sequence.
  VoxelForgeCore::SequenceSet apply(const VoxelForgeCore::SequenceSet& sources) const;

 private:
  /// Entries that are consecutive in both logs.
  struct Run {
    VoxelForgeCore::SequenceRange sources;
    std::uint64_t firstTarget{};

    std::uint64_t targetOf(std::uint64_t source) const {
      return firstTarget + (source - sources.first);
    }
  };

  std::vector<Run> runs_;
};

}  // namespace voxelforge::cli
