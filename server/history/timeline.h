// The world as this server has published it, which is all that readers see.
#pragma once

#include <absl/status/statusor.h>

#include <array>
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
#include "server/history/checkpointer.h"
#include "server/history/log_state.h"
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

struct TimelineOptions {
  /// Sets how often the subscribers may be woken.
  int coreCount = 1;
  std::size_t cacheBytes = kDefaultHistoryCacheBytes;
};

/// Holds only durable entries. Thread-safe, except for the calls under "Writing".
///
/// Its views page their history in from the store, so a call on one may wait, and may throw
/// StoreError. None may be used once the timeline is gone.
class Timeline {
 public:
  /// Starts before the first entry; see `load`. The store and the monitor must outlive it.
  Timeline(LogStore& store, const core::ResolvedWorldSnapshot& snapshot, Monitor& monitor,
           const TimelineOptions& options = {});

  // Reading.

  core::WorldIdentity identity() const { return store_.identity(); }
  WorldState newest() const;
  core::LogCursor head() const;
  absl::StatusOr<core::WorldView> view(const ReadOptions& options) const;

  // Each entry is applied to these just before observers and readers see it.
  const Claims& claims() const { return state_->claims(); }
  const Bans& bans() const { return state_->bans(); }
  const Periods& periods() const { return state_->periods(); }
  std::string uploaderOf(std::uint64_t sequence) const { return state_->uploaderOf(sequence); }

  /// The routes at a published sequence. If the routes have changed many times since, it reads the
  /// log and may throw StoreError.
  core::RouteSet routesAt(std::uint64_t sequence) const;

  /// The first page of (after, last], where `last` is published. Recent entries come from memory;
  /// for older ones it waits for the store.
  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) const;
  /// The same, but empty if that would wait.
  std::optional<LogPage> readRecent(std::uint64_t after, std::uint64_t last) const;
  /// Reads any published entries, in the order given. Like `read`, it may wait for the store.
  ReadEach entryReader() const { return std::bind_front(&Timeline::readEach, this); }
  // These two forward to the store, and wait for it. They may find entries past the head.
  absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) const;
  absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) const;
  /// For an entry that is not recent, it waits for the store.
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

  /// Shows `observer` each later entry and boxes around all that it changes, before any reader can
  /// see it. A change of the snapshot gives the whole world.
  using Observer = std::function<void(const core::LogEntry&, std::span<const core::VoxelBox>)>;
  void observe(Observer observer);
  /// Publishes all that the store holds. It reads only what came after the last checkpoint, and
  /// mends the pages if it finds them damaged. Call it first.
  absl::Status load();
  /// Publishes the entries of a later state of the store, and drops the names erased from it.
  /// DATA_LOSS if that state does not continue what is published.
  absl::Status follow(const StoreState& stored);
  /// Publishes the store's entries up to `last`.
  absl::Status catchUp(std::uint64_t last);
  /// Publishes durable entries that follow the head.
  absl::Status publish(std::span<const SharedEntry> entries);
  /// The time of the newest entry.
  std::int64_t headTimeMicroseconds() const { return state_->timeMicroseconds(); }

 private:
  absl::StatusOr<StoreState> loadState();
  absl::Status loadRecent();
  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) const;
  absl::Status apply(const core::LogEntry& entry);
  void checkpoint();
  /// Lets readers see entries that have been applied.
  void show(std::span<const SharedEntry> entries);
  absl::Status applyErasures(std::uint64_t last);
  void replaceRecent(const SharedEntry& entry);

  LogStore& store_;
  const core::ResolvedWorldSnapshot first_;
  Monitor& monitor_;
  const std::size_t cacheBytes_;
  mutable Subscribers subscribers_;
  Checkpointer checkpointer_;

  // Only the writer touches the members from here to the mutex, and only `load` replaces the state.
  std::optional<LogState> state_;
  /// Where the last two checkpoints were cut. Entries after the earlier one stay in memory, for
  /// readers that lag.
  std::array<std::uint64_t, 2> cutSequences_{};
  std::uint64_t erasures_ = 0;
  std::vector<Observer> observers_;

  mutable std::mutex mutex_;
  WorldState newest_;
  /// The last few sets of routes, by the sequence at which each took effect.
  std::map<std::uint64_t, core::RouteSet> routeHistory_;
  /// The last entries up to the head.
  std::deque<SharedEntry> recent_;
  std::size_t recentBytes_ = 0;
  bool closed_ = false;
};

/// The error for any request that is turned away because the server is stopping.
absl::Status stoppingError();

}  // namespace voxelforge::server
