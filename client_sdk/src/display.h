// The tiles that the game has been handed, in either mode.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "event_queue.h"

namespace voxelforge::client {

std::vector<VoxelForgeCore::HeldTile> tilesOf(const TileGroup& group);

/// Passes tiles on to the event queue, remembers them for the next view stream, fills in each
/// group's `removedInstances`, and follows each event with the `TilesReady` events that it makes
/// true. Thread-safe.
class Display {
 public:
  /// `events` must outlive this.
  explicit Display(EventQueue& events) : events_(events) {}

  /// Takes the world file that the game is about to be told of.
  void setWorld(std::uint64_t revisedAt, std::size_t layerCount);

  void show(TileGroup group);
  /// Shows a group that includes predictions. Only `received`, the tiles as the server sent them,
  /// are remembered.
  void show(TileGroup group, std::span<const VoxelForgeCore::HeldTile> received);
  void show(const ViewComplete& complete);
  /// Forgets every tile and wait.
  void show(Reset reset);

  std::vector<VoxelForgeCore::HeldTile> held() const;

  /// As in Client.
  absl::StatusOr<std::uint64_t> awaitTiles(const VoxelForgeCore::VoxelBox& box,
                                           std::uint64_t minSequence);
  void cancelWait(std::uint64_t number);

 private:
  struct Tile {
    std::uint64_t hash{};
    /// The newest sequence at which it is known to have been meshed.
    std::uint64_t sequence{};
    std::shared_ptr<const VoxelForgeCore::TileInstances> instances;
  };

  struct Wait {
    std::vector<VoxelForgeCore::TileKey> keys;
    std::uint64_t minSequence{};
    /// The index of the key that was last found missing. The next check starts there, so most
    /// checks end at once.
    std::size_t lacking{};
  };

  // These need the lock.
  void replaceInstances(ShownTile& tile, std::vector<VoxelForgeCore::Instance>& removed);
  /// The sequence at which the wait's tiles are ready, if they are.
  std::optional<std::uint64_t> readySequence(Wait& wait) const;
  void answerWaits();

  EventQueue& events_;
  mutable std::mutex mutex_;
  std::map<VoxelForgeCore::TileKey, Tile> tiles_;
  /// Every tile is known to hold the edits up to this sequence.
  std::uint64_t completeSequence_{};
  std::uint64_t revisedAt_{};
  std::size_t layerCount_{};
  std::map<std::uint64_t, Wait> waits_;
  std::uint64_t lastWaitNumber_{};
};

}  // namespace voxelforge::client
