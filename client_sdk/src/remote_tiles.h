// The tiles that a local-mode client takes from the server, because it lacks their brushes.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "area.h"
#include "disk_cache.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::client {

/// An order waits for a connection, and outlasts a broken one. The last payload of each tile in
/// view is kept, so that one which has not changed is not sent again. Thread-safe.
class RemoteTiles {
 public:
  struct Order {
    VoxelForgeCore::TileKey key;
    /// The tile is fetched as it was at this area's cursor, whatever has happened since.
    std::shared_ptr<const Area> area;
    std::function<void(ShownTile)> receive;
  };

  /// `cache` must outlive this.
  RemoteTiles(std::uint64_t worldId, DiskCache& cache)
      : shelf_{worldId, DiskCache::Kind::tile}, cache_(cache) {}

  /// It may call `receive` before it returns.
  void order(Order order);
  /// Fills orders one at a time, until the connection fails or `stop` fires.
  absl::Status serve(Transport& connection, const std::stop_token& stop);
  /// Forgets the tiles that a view does not take from the server.
  void retain(const AreaLayout& layout);

 private:
  struct Kept {
    VoxelForgeCore::LogCursor cursor;
    FetchedTile tile;
  };

  absl::StatusOr<ShownTile> fetch(const Order& order, Transport& connection,
                                  const std::stop_token& stop);
  /// The payload that this run or an earlier one last had for a key, if any.
  FetchedTile lastOf(const VoxelForgeCore::TileKey& key);

  const DiskCache::Shelf shelf_;
  DiskCache& cache_;

  std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::deque<Order> orders_;
  std::map<VoxelForgeCore::TileKey, Kept> kept_;
};

}  // namespace voxelforge::client
