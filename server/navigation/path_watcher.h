// Follows one path for one client.
#pragma once

#include <optional>
#include <vector>

#include "server/history/timeline.h"
#include "server/navigation/find_path.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

struct PathUpdate {
  core::Path path;
  /// The last update's waypoints can no longer be walked.
  bool broke{};
};

/// Sends a path at once, and another when an edit breaks the last one or changes the outcome of a
/// search that did not reach its end. Only edits near what it searched wake it. It ends with any
/// error of `findPath`, and refuses `atSequence`.
class PathWatcher final : public Feed<PathUpdate> {
 public:
  /// The references must last until the pool is stopped.
  PathWatcher(WorkerPool& pool, Outlet<PathUpdate>& outlet, const Timeline& timeline,
              TileCache& cache, core::PathQuery query, Caller caller, const ReadOptions& read = {});

 private:
  absl::Status step() override;
  /// Sends an update if the edits up to this view call for one.
  absl::Status follow(const core::WorldView& view);
  void watchBoxes(std::vector<core::VoxelBox> boxes);

  const Timeline& timeline_;
  TileCache& cache_;
  const core::PathQuery query_;
  const Caller caller_;
  const ReadOptions read_;
  Subscription subscription_;

  /// The last that was sent.
  std::optional<core::Path> path_;
  /// The newest state in which that path is known to hold.
  std::optional<core::WorldView> checked_;
  /// No edit outside these boxes can call for an update.
  std::vector<core::VoxelBox> boxes_;
};

}  // namespace voxelforge::server
