// Tries an edit without applying it.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <vector>

#include "server/access/caller.h"
#include "server/access/limits.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

struct Preview {
  core::Yields yields;
  std::uint64_t sequence{};
  /// The level-0 tiles that would change. Empty unless they were asked for and are few enough.
  std::optional<std::vector<core::TileSurface>> tiles;
  core::Yields collapseYields;
};

/// Refuses whatever submitting the edit would refuse, except that rate limits do not apply. It
/// takes as long as measuring the edit and meshing its tiles. Thread-safe.
absl::StatusOr<Preview> previewEdit(absl::StatusOr<core::EditRequest> request, bool withTiles,
                                    const ReadOptions& read, const Caller& caller,
                                    const Limits& limits, const Timeline& timeline);

}  // namespace voxelforge::server
