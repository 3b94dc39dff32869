// Keeps one client's display in step with its viewpoints and the log.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "VoxelForgeCore/internal/view_driver.h"
#include "server/history/timeline.h"
#include "server/schedule/feed.h"
#include "server/tiles/coarse_coalescer.h"
#include "server/tiles/held_products.h"
#include "server/tiles/patcher.h"
#include "server/tiles/pending_pieces.h"
#include "server/tiles/tile_cache.h"
#include "server/tiles/view_outbox.h"
#include "server/tiles/view_request.h"

namespace voxelforge::server {

/// The driver chooses the groups, the pool meshes them through the cache, and the outbox packs
/// them. While a message waits for the client, no new group is begun and edits only mark keys, so
/// a slow client skips to the newest state. Thread-safe.
class Viewer final : public Feed<ViewMessage> {
 public:
  /// The references must last until the pool is stopped.
  Viewer(WorkerPool& pool, Outlet<ViewMessage>& outlet, const Timeline& timeline, TileCache& cache,
         const RecentCollapses& collapses);

  /// Call this at most once, before the first request. This call and the next refuse what is past a
  /// limit.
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
  };

  using Driver = core::ViewDriver<SharedTile>;

  /// A tile that is not in the cache. It may have two jobs, of which the first to start builds it.
  struct Build {
    Driver::Task task;
    bool wasUrgent{};
    std::atomic<bool> hasStarted = false;
  };

  absl::Status step() override;
  /// Whether this step may do the work of moving the view. A step in the `near` class does only
  /// what digs need, so that digs never queue behind that work.
  bool movesView() const { return runningClass() != JobClass::near; }
  absl::Status join(const ViewStart& start, const ViewRequest& first);
  void followLog();
  void aim();
  void releaseCoarseTiles();
  void advanceGroups();
  bool beginGroups();
  void startTiles(bool isUrgent);
  /// The hash by which the client identifies a tile. Builds may call this on other threads, since
  /// `heldProducts_` is set before the first build starts.
  std::uint64_t hashOf(const EncodedTile& tile) const {
    return heldProducts_ ? tile.products.displayHash : tile.hash;
  }
  std::atomic<std::size_t>& buildCount(bool isUrgent) { return buildCounts_.at(isUrgent ? 1 : 0); }
  std::size_t maxBuildCount() const;
  void post(const std::shared_ptr<Build>& build, JobClass jobClass);
  void promoteUrgentBuilds();
  /// Moves the finished groups to the outbox, and returns whether there were any.
  bool finishGroups();
  void sendNext(bool closed);
  bool isTimeToAnnounce(const ViewComplete& complete);

  WorkerPool& pool_;
  const Timeline& timeline_;
  TileCache& cache_;
  const RecentCollapses& collapses_;

  std::mutex inboxMutex_;
  Inbox inbox_;
  bool isClosed_ = false;
  std::array<std::atomic<std::size_t>, 2> buildCounts_{};

  // Only `step` touches the members from here on, so they need no lock.
  core::TileEncoding encoding_{};
  bool followsLog_ = true;
  /// Holds exactly the edits that the planner has noted. Empty until the first request.
  std::optional<WorldState> state_;
  Subscription subscription_;
  Driver driver_;
  CoarseCoalescer coarse_;
  /// The builds that may still be queued in another class than near.
  std::vector<std::shared_ptr<Build>> otherBuilds_;
  /// Empty unless the client accepts patches.
  std::optional<Patcher> patcher_;
  /// Empty unless the client asked for products.
  std::optional<HeldProducts> heldProducts_;
  PendingPieces pieces_;
  ViewOutbox outbox_;

  ViewRequest request_;
  /// The `revisedAt` of the world that the client knows, unless that is in doubt.
  std::optional<std::uint64_t> knownRevisedAt_;
  /// The last completion sent, unless a request or a group has come since.
  std::optional<ViewComplete> announced_;
  SteadyClock::time_point quietUntil_;
};

}  // namespace voxelforge::server
