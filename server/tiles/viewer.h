// Keeps one client's display in step with its viewpoints and the log.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "VoxelForgeCore/internal/view_planner.h"
#include "server/audience.h"
#include "server/authority/timeline.h"
#include "server/tiles/coarse_pacer.h"
#include "server/tiles/patcher.h"
#include "server/tiles/tile_cache.h"
#include "server/tiles/view_outbox.h"
#include "server/tiles/view_request.h"
#include "server/work/feed.h"

namespace voxelforge::server {

/// The planner chooses the groups, the pool meshes them through the cache, and the outbox packs
/// them. While a message waits for the client, no new group is begun and edits only mark keys, so
/// a slow client skips to the newest state. Add it to its audience. Thread-safe.
class Viewer final : public Feed<ViewMessage> {
 public:
  /// The references must last until the pool is stopped.
  Viewer(WorkerPool& pool, Outlet<ViewMessage>& outlet, const Timeline& timeline, TileCache& cache,
         Audience& audience);

  /// At most once, before the first request. This call and the next refuse what is past a limit.
  absl::Status start(ViewStart start);
  /// Replaces the wanted view. A worker calls `onTaken` when it gets to the request, unless another
  /// has replaced it or the stream has ended.
  absl::Status request(ViewRequest request, std::function<void()> onTaken = [] {});
  /// Ends the stream once the last request is complete.
  void close();

 private:
  /// What other threads have left for the next step.
  struct Inbox {
    ViewStart start;
    std::optional<ViewRequest> request;
    std::function<void()> onTaken;
    bool closed{};
  };

  /// A group that the planner has handed out. Each worker writes its own element of `tiles`.
  struct Group {
    Group(WorldState at, std::vector<core::TileKey> meshed, bool dig)
        : state(std::move(at)),
          keys(std::move(meshed)),
          tiles(keys.size()),
          isTaken(keys.size()),
          isDig(dig),
          isUrgent(dig) {}

    /// The cursor moves on when the group is passed, as its tiles are still right then.
    WorldState state;
    const std::vector<core::TileKey> keys;
    std::vector<SharedTile> tiles;
    /// A tile may have two jobs, of which the first to start takes it.
    std::vector<std::atomic<bool>> isTaken;
    const bool isDig;
    /// It is a dig, or one waits for it.
    bool isUrgent;
    std::size_t requestedCount{};
    std::atomic<std::size_t> arrivedCount{};
  };

  absl::Status step() override;
  absl::Status join(const ViewStart& start);
  void followLog();
  void releaseCoarseTiles();
  std::size_t digCount() const;
  void beginUrgentGroups();
  void advanceGroups();
  /// Asks for as many tiles as may be under way, and returns whether that was all of them.
  bool requestTiles(const std::shared_ptr<Group>& group);
  void postBuild(const std::shared_ptr<Group>& group, std::size_t index);
  void finishGroups();
  void sendNext(bool closed);
  bool isTimeToAnnounce(const ViewComplete& complete);

  WorkerPool& pool_;
  const Timeline& timeline_;
  TileCache& cache_;
  Audience& audience_;

  std::mutex inboxMutex_;
  Inbox inbox_;
  std::atomic<std::size_t> buildingCount_ = 0;

  // The rest is the step's own.
  core::TileEncoding encoding_{};
  bool followsLog_ = true;
  /// Holds exactly the edits that the planner has noted. Empty until the first request.
  std::optional<WorldState> state_;
  std::optional<Audience::Seat> seat_;
  core::ViewPlanner planner_;
  CoarsePacer pacer_;
  std::deque<std::shared_ptr<Group>> groups_;
  /// Empty unless the client accepts patches.
  std::optional<Patcher> patcher_;
  ViewOutbox outbox_;

  std::uint64_t requestNumber_ = 0;
  /// The last completion sent, unless a request or a group has come since.
  std::optional<ViewComplete> announced_;
  SteadyClock::time_point quietUntil_;
};

}  // namespace voxelforge::server
