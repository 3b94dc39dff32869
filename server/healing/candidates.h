// The cubes that some entries of the log touched.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "server/healing/cubes.h"

namespace voxelforge::server {

struct Candidate {
  core::Vec3i cube;
  /// The sequence of the entry that touched it.
  std::uint64_t sequence{};
};

/// Lists cubes as they are asked for, since one entry can touch millions. For one thread.
class Candidates {
 public:
  Candidates() = default;
  /// The entries are the view's, in order. The healer's own heals add nothing, but a rollback of
  /// one does.
  Candidates(std::span<const SharedEntry> entries, const core::WorldView& view);

  /// Each cube is first listed with the newest entry that touched it, and is seldom listed again.
  std::optional<Candidate> next();

 private:
  struct Touch {
    CubeRange cubes;
    std::uint64_t sequence{};
    /// How many of its cubes have been listed.
    int listedCount = 0;
  };

  /// The newest is last.
  std::vector<Touch> touches_;
  std::set<core::Vec3i> listed_;
};

}  // namespace voxelforge::server
