// Meshes a client's view on worker threads.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "VoxelForgeCore/internal/view_planner.h"
#include "VoxelForgeCore/world.h"
#include "client_state.h"

namespace voxelforge::client {

/// A tile in which the mesher found a surface, and so one worth comparing with the server's.
struct TileSample {
  VoxelForgeCore::TileKey key;
  std::uint64_t sequence{};

  friend bool operator==(const TileSample&, const TileSample&) = default;
};

/// Follows the wanted view and the forecast, and shows each group once it is whole. Workers take
/// tiles one at a time, across groups, and mesh them outside the lock.
class LocalMesher {
 public:
  /// The references must outlive this, and `state` must have a forecast already.
  LocalMesher(ClientState& state, Latest<std::optional<TileSample>>& sample);

 private:
  struct Group {
    VoxelForgeCore::WorldView world;
    std::vector<VoxelForgeCore::TileKey> keys;
    std::vector<VoxelForgeCore::TileMesh> meshes;
    std::size_t takenCount{};
    std::size_t meshedCount{};
  };

  void followViews(const std::stop_token& stop);
  void followForecasts(const std::stop_token& stop);
  void work(const std::stop_token& stop);

  // These need the lock.
  void noteChanges(const Forecast& next);
  /// A group with a tile that no worker has taken, planning one if need be; or null.
  Group* groupWithWork();
  void showFinishedGroups();

  ClientState& state_;
  Latest<std::optional<TileSample>>& sample_;

  std::mutex mutex_;
  std::condition_variable_any mayHaveWork_;
  /// Only `followForecasts` changes these two.
  Forecast forecast_;
  VoxelForgeCore::WorldView world_;
  VoxelForgeCore::ViewPlanner planner_;
  /// Only the last can have untaken tiles. Workers point into it, which a deque allows.
  std::deque<Group> groups_;
  std::uint64_t viewNumber_{};
  /// The last completion, unless a group has been shown since.
  std::optional<ViewComplete> announced_;

  /// Last, so that they stop before the rest goes.
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::client
