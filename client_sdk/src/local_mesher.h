// Meshes a client's view on worker threads.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "VoxelForgeCore/internal/view_driver.h"
#include "VoxelForgeCore/world.h"
#include "client_state.h"
#include "remote_tiles.h"
#include "server/tiles/pending_pieces.h"

namespace voxelforge::client {

/// A tile in which the mesher found a surface, and so one worth comparing with the server's.
struct TileSample {
  VoxelForgeCore::TileKey key;
  std::shared_ptr<const Area> area;

  friend bool operator==(const TileSample&, const TileSample&) = default;
};

/// Follows the forecast and its view, and shows each group once it is whole. Workers take tiles one
/// at a time, across groups, and mesh them outside the lock or order them from the server.
class LocalMesher {
 public:
  /// The references must outlive this, `state` must have a forecast already, and nobody may serve
  /// `remote` once this is gone.
  LocalMesher(ClientState& state, RemoteTiles& remote, Latest<std::optional<TileSample>>& sample);

 private:
  /// What a group's tiles are made from.
  struct Source {
    std::shared_ptr<const Area> area;
    /// With the predictions on top.
    VoxelForgeCore::WorldView world;
  };

  using Driver = VoxelForgeCore::ViewDriver<ShownTile, Source>;

  void followViews(const std::stop_token& stop);
  void followForecasts(const std::stop_token& stop);
  void releaseDenseTiles(const std::stop_token& stop);
  void work(const std::stop_token& stop);
  void finish(const Driver::Task& task, ShownTile tile);

  // These need the lock.
  void aim();
  void noteChanges(const Forecast& next);
  std::optional<Driver::Task> takeTask();
  void showFinishedGroups();

  ClientState& state_;
  RemoteTiles& remote_;
  Latest<std::optional<TileSample>>& sample_;

  std::mutex mutex_;
  std::condition_variable_any mayHaveWork_;
  /// Only `followForecasts` changes these two.
  Forecast forecast_;
  Source source_;
  Driver driver_;
  server::PendingPieces pieces_;
  std::uint64_t takenCount_{};
  NumberedView wanted_;
  /// What the planner aims at, and the number of the newest view that has those tiles.
  std::shared_ptr<const AreaLayout> aimedLayout_;
  std::uint64_t viewNumber_{};
  /// Whether the area belongs to an earlier view, from which the game has already turned back. No
  /// group is begun until the area catches up.
  bool isAreaBehind_ = false;
  /// Of the last group that was finished.
  std::optional<std::uint64_t> shownRevisedAt_;
  /// The last completion, unless a group has been shown since.
  std::optional<ViewComplete> announced_;

  /// Last, so that they stop before the rest goes.
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::client
