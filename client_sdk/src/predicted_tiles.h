// Lays predicted edits over the tiles that a server streams.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "client_state.h"

namespace voxelforge::client {

/// Passes a view stream on to the display. Whenever a prediction or a tile under one changes, it
/// cuts all the predictions into the server's tiles again, and shows the difference in one group.
/// Thread-safe.
class PredictedTiles {
 public:
  /// `state` must outlive this.
  PredictedTiles(ClientState& state, VoxelForgeCore::Palette palette);

  void show(TileGroup group);
  /// The event is held back while any shown tile differs from the server's, and is sent again once
  /// none does.
  void show(const ViewComplete& complete);

 private:
  using TileKey = VoxelForgeCore::TileKey;

  /// A level-0 tile as the server sent it.
  struct Tile {
    std::string payload;
    std::uint64_t hash{};
    VoxelForgeCore::SeamMask seams{};
    /// The tile is known to hold the edits up to this sequence.
    std::uint64_t sequence{};
    std::shared_ptr<const VoxelForgeCore::WaterMesh> water;
    /// Only the server can place instances, so a predicted tile keeps these.
    std::shared_ptr<const VoxelForgeCore::TileInstances> instances;
  };

  void followPredictions(const std::stop_token& stop);

  // These need the lock.
  /// Gives the level-0 tiles that the group has news of.
  std::set<TileKey> remember(TileGroup& group);
  /// Ends the predictions that the server's tiles already show. Applies the other predictions to
  /// those tiles, and gives the surfaces that change.
  std::vector<VoxelForgeCore::TileSurface> predict(const std::set<TileKey>& renewed);
  bool isOvertaken(const Predictions::Pending& prediction, const std::set<TileKey>& keys) const;
  /// Adds to a group each predicted surface that is not shown yet, and the server's own tile
  /// wherever a predicted surface is no longer needed.
  void amend(TileGroup& group, const std::vector<VoxelForgeCore::TileSurface>& surfaces);
  void deliver(TileGroup group, const std::set<TileKey>& renewed, bool mustPredict);

  ClientState& state_;

  std::mutex mutex_;
  VoxelForgeCore::Palette palette_;
  bool hasBegun_ = false;
  std::map<TileKey, Tile> tiles_;
  /// The hashes of the shown tiles that differ from the server's.
  std::map<TileKey, std::uint64_t> predictedHashes_;
  /// The tiles that the predictions reach, held or not.
  std::set<TileKey> reached_;
  /// Of the newest group, and of the newest completion.
  std::uint64_t sequence_{};
  std::uint64_t completeSequence_{};
  /// The server's last completion, which is cleared by its next group.
  std::optional<ViewComplete> complete_;
  /// Whether `complete_` has been shown, with no group shown after it.
  bool isAnnounced_ = false;

  std::jthread thread_;
};

}  // namespace voxelforge::client
