// Local mode: tiles from the core, with the server's snapshot and the brushes near the view.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>

#include "area_mirror.h"
#include "client_state.h"
#include "local_mesher.h"
#include "remote_tiles.h"

namespace voxelforge::client {

/// Once it has an area, it goes on meshing that between connections. Calls must not overlap.
class LocalTiles {
 public:
  /// `state` must outlive this.
  LocalTiles(ClientState& state, const VoxelForgeCore::WorldIdentity& identity)
      : state_(state), mirror_(identity, state.cache), remote_(identity.worldId, state.cache) {}

  /// Follows the view's area until the connection fails or `stop` fires. UNIMPLEMENTED and
  /// DATA_LOSS mean that this client cannot reproduce the server's tiles.
  absl::Status follow(Transport& connection, const WorldInfo& info, const std::stop_token& stop);

 private:
  absl::Status followArea(Transport& connection, const std::stop_token& stop);
  /// False for a view that is too large. The game gets only one `ViewRefused` for each such view.
  bool isAllowed(const NumberedView& wanted);
  /// Waits for an allowed view later than the one numbered `number`.
  std::optional<NumberedView> allowedViewAfter(std::uint64_t number, const std::stop_token& stop);
  /// Runs one stream, and leaves in `view` the last view that it sent.
  absl::Status exchange(Transport& connection, NumberedView& view, const std::stop_token& stop);
  absl::Status apply(const VoxelForgeCore::AreaUpdate& update, Transport& connection,
                     const std::stop_token& stop);

  absl::Status fetchPredictedStamps(Transport& connection, const std::stop_token& stop);
  absl::Status checkHashes(Transport& connection, const std::stop_token& stop);

  ClientState& state_;
  /// Also keeps the areas in order on their way to the predictions.
  std::mutex mirrorMutex_;
  AreaMirror mirror_;
  /// Of the last view that was refused.
  std::uint64_t refusedNumber_{};
  RemoteTiles remote_;
  Latest<std::optional<TileSample>> sample_;
  std::optional<LocalMesher> mesher_;
};

}  // namespace voxelforge::client
