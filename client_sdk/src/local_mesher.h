// Meshes a client's view on worker threads.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "VoxelForgeCore/view_planner.h"
#include "VoxelForgeCore/world.h"
#include "client_state.h"

namespace voxelforge::client {

/// A tile that was meshed here, to compare with the server's.
struct TileSample {
  VoxelForgeCore::TileKey key;
  std::uint64_t sequence{};
  std::uint64_t hash{};

  friend bool operator==(const TileSample&, const TileSample&) = default;
};

/// Follows the wanted view, and pushes each group to the event queue once it is whole. Workers take
/// tiles one at a time, across groups, and mesh them outside the lock. Thread-safe.
class LocalMesher {
 public:
  /// `state` must outlive this.
  LocalMesher(ClientState& state, VoxelForgeCore::WorldView world);

  /// Moves on to a later state of the world, which `entries` led to.
  void advance(VoxelForgeCore::WorldView world, std::span<const VoxelForgeCore::LogEntry> entries);

  /// The last tile with a surface.
  const Latest<TileSample>& sample() const { return sample_; }

  /// Stops the workers, and gives the tiles of the groups that were pushed. Call it once.
  std::vector<VoxelForgeCore::HeldTile> stop();

 private:
  struct Group {
    VoxelForgeCore::WorldView world;
    std::vector<VoxelForgeCore::TileKey> keys;
    std::vector<VoxelForgeCore::TileMesh> meshes;
    std::size_t takenCount{};
    std::size_t meshedCount{};
  };

  void followViews(const std::stop_token& stop);
  void work(const std::stop_token& stop);

  // These need the lock.
  /// A group with a tile that no worker has taken, planning one if need be; or null.
  Group* groupWithWork();
  void pushFinishedGroups();

  ClientState& state_;
  Latest<TileSample> sample_;

  std::mutex mutex_;
  std::condition_variable_any mayHaveWork_;
  VoxelForgeCore::WorldView world_;
  VoxelForgeCore::ViewPlanner planner_;
  /// Only the last can have untaken tiles. Workers point into it, which a deque allows.
  std::deque<Group> groups_;
  std::uint64_t viewNumber_{};
  ViewComplete announced_;

  /// Last, so that they stop before the rest goes.
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::client
