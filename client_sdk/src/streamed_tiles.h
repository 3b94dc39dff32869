// Streamed mode: tiles from the server's view stream.
#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <vector>

#include "client_state.h"

namespace voxelforge::client {

/// Remembers which tiles the game has been given, so that a new stream sends only what differs.
/// Calls must not overlap.
class StreamedTiles {
 public:
  /// `state` must outlive this.
  StreamedTiles(ClientState& state, const std::vector<VoxelForgeCore::HeldTile>& held);

  /// Turns the wanted view into events until the connection fails or `stop` fires.
  absl::Status follow(Connection& connection, const WorldInfo& info, const std::stop_token& stop);

 private:
  ViewStart resumption(const WorldInfo& info) const;
  /// Runs one stream, and leaves in `view` the last view that it sent.
  absl::Status exchange(ViewStream& stream, NumberedView& view, const std::stop_token& stop);
  void deliver(ViewBatch batch);

  ClientState& state_;
  std::map<VoxelForgeCore::TileKey, std::uint64_t> hashes_;
  std::uint64_t refusedViewNumber_{};
};

}  // namespace voxelforge::client
