// The world as this server has published it, which is all that readers see.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "server/authority/bans.h"
#include "server/authority/claims.h"
#include "server/authority/history.h"
#include "server/authority/route_audits.h"
#include "server/log/store.h"
#include "server/work/serial_task.h"

namespace voxelforge::server {

/// The world after one entry.
struct WorldState {
  core::WorldView view;
  core::LogCursor cursor;
};

/// The routes after one entry.
struct RouteReport {
  std::uint64_t sequence{};
  RouteAudits audits;
};

/// Which state a read wants. By default, the newest.
struct ReadOptions {
  std::optional<std::uint64_t> atSequence;
  std::uint64_t minSequence{};
};

/// Holds only durable entries. Thread-safe, except for the calls under "Writing".
class Timeline {
 public:
  /// Starts before the first entry; see `load`. The store must outlive it.
  Timeline(LogStore& store, const core::ResolvedWorldSnapshot& snapshot);

  // Reading.

  core::WorldIdentity identity() const { return store_.identity(); }
  WorldState newest() const;
  core::LogCursor head() const;
  absl::StatusOr<core::WorldView> view(const ReadOptions& options) const;

  /// These three take each entry just before observers and readers see it.
  const History& history() const { return history_; }
  const Claims& claims() const { return claims_; }
  const Bans& bans() const { return bans_; }

  /// The routes at a published sequence.
  core::RouteSet routesAt(std::uint64_t sequence) const;
  /// These two need `startAudits`. For a past state, the second sweeps every route.
  RouteReport newestRoutes() const;
  absl::StatusOr<RouteReport> routes(const ReadOptions& options) const;

  /// The first page of (after, last], where `last` is published. Recent entries come from memory;
  /// for older ones it waits for the store.
  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) const;
  absl::StatusOr<core::LogCursor> cursorAt(std::uint64_t sequence) const;
  /// FAILED_PRECONDITION unless the cursor is a place in this log. For one past the head, it waits
  /// for the store.
  absl::Status checkCursor(const core::LogCursor& cursor) const;

  /// Tells the subscriber that the server is stopping.
  void close();
  /// UNAVAILABLE once closed.
  absl::Status checkOpen() const;

  // Writing, for one thread at a time.

  /// Shows `observer` each later entry, and the world after it, before any reader can see them.
  using Observer = std::function<void(const core::LogEntry&, const core::WorldView&)>;
  void observe(Observer observer);
  /// Wakes one task whenever the head moves or the timeline closes, for as long as the task lives.
  /// Call it before other threads have the timeline.
  void subscribe(std::weak_ptr<SerialTask> task) { subscriber_ = std::move(task); }
  /// Publishes all that the store holds. Call it first.
  absl::Status load();
  /// Publishes the entries of a later state of the store, and drops the names erased from it.
  /// DATA_LOSS if that state does not continue what is published.
  absl::Status follow(const StoreState& stored);
  /// Publishes the store's entries up to `last`.
  absl::Status catchUp(std::uint64_t last);
  /// Publishes durable entries that follow the head.
  absl::Status publish(std::span<const SharedEntry> entries);
  /// Audits every route, and from now on publishes each state with its audits. Loading a log before
  /// this call spares it the audits of every state but the last.
  void startAudits();
  /// Of the newest entry.
  std::int64_t headTimeMicroseconds() const { return headTimeMicroseconds_; }

 private:
  absl::Status apply(const core::LogEntry& entry);
  /// Lets readers see entries that have been applied.
  void show(std::span<const SharedEntry> entries);
  absl::Status applyErasures(std::uint64_t last);
  void replaceRecent(const SharedEntry& entry);
  void dropRecent();
  void wakeSubscriber();

  LogStore& store_;
  History history_;
  Claims claims_;
  Bans bans_;
  std::weak_ptr<SerialTask> subscriber_;

  // The writer's own.
  core::World world_;
  core::RouteSet routes_;
  std::int64_t headTimeMicroseconds_ = 0;
  std::uint64_t erasures_ = 0;
  std::vector<Observer> observers_;

  mutable std::mutex mutex_;
  WorldState newest_;
  /// Of `newest_`. Only the writer changes it, and so may read it without the lock.
  RouteAudits audits_;
  /// By the sequence from which each holds.
  std::map<std::uint64_t, core::RouteSet> routeHistory_;
  /// The last entries up to the head.
  std::deque<SharedEntry> recent_;
  std::size_t recentBytes_ = 0;
  bool closed_ = false;
};

/// The answer to whatever a stopping server will not do.
absl::Status stoppingError();

}  // namespace voxelforge::server
