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

#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/world.h"
#include "server/history/bans.h"
#include "server/history/claims.h"
#include "server/history/history.h"
#include "server/history/subscribers.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// The world after one entry.
struct WorldState {
  core::WorldView view;
  core::LogCursor cursor;
};

/// Which state a read wants. By default, the newest.
struct ReadOptions {
  std::optional<std::uint64_t> atSequence;
  std::uint64_t minSequence{};
};

/// Holds only durable entries. Thread-safe, except for the calls under "Writing".
class Timeline {
 public:
  /// Starts before the first entry; see `load`. The store must outlive it. `coreCount` paces its
  /// subscribers.
  Timeline(LogStore& store, const core::ResolvedWorldSnapshot& snapshot, int coreCount = 1);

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

  /// The first page of (after, last], where `last` is published. Recent entries come from memory;
  /// for older ones it waits for the store.
  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) const;
  /// The same, but empty if that would wait.
  std::optional<LogPage> readRecent(std::uint64_t after, std::uint64_t last) const;
  absl::StatusOr<core::LogCursor> cursorAt(std::uint64_t sequence) const;
  /// FAILED_PRECONDITION unless the cursor is a place in this log. For one past the head, it waits
  /// for the store.
  absl::Status checkCursor(const core::LogCursor& cursor) const;
  bool isPastHead(const core::LogCursor& cursor) const { return cursor.sequence > head().sequence; }

  Subscribers& subscribers() const { return subscribers_; }
  /// Tells the subscribers that the server is stopping.
  void close();
  /// UNAVAILABLE once closed.
  absl::Status checkOpen() const;

  // Writing, for one thread at a time.

  /// Shows `observer` each later entry, the brushes that it changes and whether it changes the
  /// snapshot, before any reader can see it.
  using Observer =
      std::function<void(const core::LogEntry&, std::span<const core::EditBrush>, bool)>;
  void observe(Observer observer);
  /// Publishes all that the store holds. Call it first.
  absl::Status load();
  /// Publishes the entries of a later state of the store, and drops the names erased from it.
  /// DATA_LOSS if that state does not continue what is published.
  absl::Status follow(const StoreState& stored);
  /// Publishes the store's entries up to `last`.
  absl::Status catchUp(std::uint64_t last);
  /// Publishes durable entries that follow the head.
  absl::Status publish(std::span<const SharedEntry> entries);
  /// Of the newest entry.
  std::int64_t headTimeMicroseconds() const { return headTimeMicroseconds_; }

 private:
  absl::Status apply(const core::LogEntry& entry);
  /// Lets readers see entries that have been applied.
  void show(std::span<const SharedEntry> entries);
  absl::Status applyErasures(std::uint64_t last);
  void replaceRecent(const SharedEntry& entry);
  void dropRecent();

  LogStore& store_;
  History history_;
  Claims claims_;
  Bans bans_;
  mutable Subscribers subscribers_;

  // The writer's own.
  core::World world_;
  core::RouteSet routes_;
  std::int64_t headTimeMicroseconds_ = 0;
  std::uint64_t erasures_ = 0;
  std::vector<Observer> observers_;

  mutable std::mutex mutex_;
  WorldState newest_;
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
