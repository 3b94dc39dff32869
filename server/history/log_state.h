// The state that is derived from a log, up to some entry.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "VoxelForgeCore/internal/route_set.h"
#include "server/history/bans.h"
#include "server/history/claims.h"
#include "server/history/periods.h"
#include "server/history/saved_history.h"

namespace voxelforge::server {

inline constexpr std::size_t kDefaultHistoryCacheBytes = std::size_t{256} << 20;

/// Its memory depends on the size of its cache and on the assets, claims, bans and routes in force,
/// not on the log's length. For one thread at a time, apart from the parts that say otherwise.
class LogState {
 public:
  /// Starts before the first entry.
  LogState(const core::ResolvedWorldSnapshot& first, const core::LogCursor& start,
           std::shared_ptr<SavedHistory> saved, std::size_t cacheBytes);

  /// Moves a new state to a checkpoint. Fails unless the checkpoint was made from this log, whose
  /// last sequence is `head`.
  absl::Status restore(const Checkpoint& checkpoint, std::uint64_t head);
  /// Takes the log's next entry. A failure changes nothing. `refuse` gives the error for an entry
  /// that the world does not take.
  using Refuse = std::function<absl::Status(std::uint64_t sequence, const std::string& cause)>;
  absl::Status apply(const core::LogEntry& entry, const Refuse& refuse = damagedEntry);
  /// Takes an earlier entry from which a name was erased.
  void applyErased(const core::LogEntry& entry);

  /// Applies the entries up to `last`, saving as it goes, and tells `progress` how far it has come.
  /// An error of `progress` stops it.
  using ReadPage = std::function<absl::StatusOr<LogPage>(std::uint64_t after, std::uint64_t last)>;
  absl::Status catchUp(const ReadPage& read, std::uint64_t last,
                       const std::function<absl::Status(std::uint64_t)>& progress);

  /// Whether a server should save. It keeps little unsaved, so that the next start is quick.
  bool isCheckpointDue() const;
  /// Whether a state that is only reading through a log should save. It saves less often than a
  /// server, because each save rewrites the same pages.
  bool isFull() const;
  PendingCheckpoint cut();
  /// Frees what a saved checkpoint holds, but nothing after `sequence`.
  void release(const Checkpoint& saved, std::uint64_t sequence);
  /// Cuts, saves and releases.
  absl::Status save();

  const core::World& world() const { return world_; }
  const core::LogCursor& cursor() const { return cursor_; }
  std::int64_t timeMicroseconds() const { return timeMicroseconds_; }
  const core::RouteSet& routes() const { return routes_; }
  /// Whether the last entry changed the routes.
  bool hasNewRoutes() const { return hasNewRoutes_; }

  // These are thread-safe.
  const Claims& claims() const { return claims_; }
  const Bans& bans() const { return bans_; }
  const Periods& periods() const { return periods_; }
  /// The author of an entry that added an asset.
  std::string uploaderOf(std::uint64_t sequence) const;

 private:
  void noteStanding(const core::LogEntry& entry);
  void applyToRoutes(const core::LogEntry& entry);

  const std::shared_ptr<SavedHistory> saved_;
  const std::size_t cacheBytes_;
  core::World world_;
  core::LogCursor cursor_;
  std::int64_t timeMicroseconds_ = 0;

  core::RouteSet routes_;
  bool hasNewRoutes_ = false;
  /// By id: the entry that added each route, and the one that removed a route of the world file.
  std::map<std::string, std::uint64_t> routeEntries_;

  Claims claims_;
  Bans bans_;
  Periods periods_;
  mutable std::mutex uploadersMutex_;
  std::map<std::uint64_t, std::string> uploaders_;
};

}  // namespace voxelforge::server
