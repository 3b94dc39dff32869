// Keeps one client's copy of the brushes near its view in step with the view and the log.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "VoxelForgeCore/area.h"
#include "server/area/area_cells.h"
#include "server/history/timeline.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

/// The upper limit on a view's viewpoints * lodCount * (2 * radius + 2)^3.
inline constexpr std::size_t kMaxAreaTiles = 131'072;
inline constexpr std::size_t kMaxKnownTiles = 16'384;

/// Each step takes the client to the newest state, and begins only when the last has been sent. So
/// a stalled reader costs the keys of its view and one message. Thread-safe.
class AreaFeed final : public Feed<core::AreaUpdate> {
 public:
  /// The references must last until the outlet is finished.
  AreaFeed(WorkerPool& pool, Outlet<core::AreaUpdate>& outlet, const Timeline& timeline);

  /// Call this at most once, before the first request.
  void start(const ReadOptions& read) { read_ = read; }
  /// Gives about the memory that a request needs, or INVALID_ARGUMENT if it is past a limit.
  absl::StatusOr<std::int64_t> check(const core::AreaRequest& request) const;
  /// Replaces the wanted view with a checked one. A worker calls `onTaken` when it gets to the
  /// request, unless another has replaced it or the stream has ended.
  void request(core::AreaRequest request, std::function<void()> onTaken = [] {});

 private:
  struct Inbox {
    std::optional<core::AreaRequest> request;
    std::function<void()> onTaken;
  };

  absl::Status step() override;
  absl::StatusOr<WorldState> nextState() const;
  void beginUpdate(WorldState next, const std::optional<core::AreaRequest>& request);
  void aim();
  void readNextCell();

  const Timeline& timeline_;
  ReadOptions read_;

  std::mutex inboxMutex_;
  Inbox inbox_;

  // Only `step` touches the members from here on, so they need no lock.
  Subscription subscription_;
  /// The state that the current update, or else the last one, brings the client to. Empty until the
  /// first request.
  std::optional<WorldState> state_;
  std::uint64_t previousSequence_{};
  core::AreaView wanted_;
  AreaCells cells_;

  /// What is gathered for the next message, while an update is under way.
  std::optional<core::AreaUpdate> update_;
  std::size_t updateBytes_{};
  /// The cells that the update has yet to read, each with its change. A new cell has no change.
  std::map<core::TileKey, std::optional<AreaCells::Change>> unread_;
  std::map<core::TileKey, std::uint64_t> knownHashes_;
};

}  // namespace voxelforge::server
