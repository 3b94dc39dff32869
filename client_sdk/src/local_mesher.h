// Meshes a client's view on worker threads.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "VoxelForgeCore/internal/view_driver.h"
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
  using Driver = VoxelForgeCore::ViewDriver<ShownTile>;

  void followViews(const std::stop_token& stop);
  void followForecasts(const std::stop_token& stop);
  void work(const std::stop_token& stop);

  // These need the lock.
  void aimAt(const NumberedView& wanted);
  void noteChanges(const Forecast& next);
  std::optional<Driver::Task> takeTask();
  void showFinishedGroups();

  ClientState& state_;
  Latest<std::optional<TileSample>>& sample_;

  std::mutex mutex_;
  std::condition_variable_any mayHaveWork_;
  /// Only `followForecasts` changes these two.
  Forecast forecast_;
  VoxelForgeCore::WorldView world_;
  Driver driver_;
  std::uint64_t takenCount_{};
  /// The last one that was not refused.
  NumberedView view_;
  /// Of the last group that was finished.
  std::optional<std::uint64_t> shownRevisedAt_;
  /// The last completion, unless a group has been shown since.
  std::optional<ViewComplete> announced_;

  /// Last, so that they stop before the rest goes.
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::client
