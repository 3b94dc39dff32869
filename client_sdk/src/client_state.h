// What a client's threads share, and what outlasts each connection.
#pragma once

#include <optional>

#include "event_queue.h"
#include "latest.h"
#include "outbox.h"
#include "voxelforge/client/client.h"

namespace voxelforge::client {

/// Every member is thread-safe.
struct ClientState {
  explicit ClientState(ClientOptions chosen) : options(std::move(chosen)) {}

  /// Waits for a view later than the one numbered `number`. Empty if stopped first.
  std::optional<NumberedView> viewAfter(std::uint64_t number, const std::stop_token& stop) const {
    return view.waitFor([&](const NumberedView& wanted) { return wanted.number > number; }, stop);
  }

  /// Records that the server's log reached this far.
  void witness(const VoxelForgeCore::LogCursor& cursor) {
    newestCursor.update([&](std::optional<VoxelForgeCore::LogCursor>& newest) {
      if (!newest || newest->sequence < cursor.sequence) {
        newest = cursor;
      }
    });
  }

  const ClientOptions options;
  EventQueue events{options.maxQueuedTileBytes};
  Outbox outbox{events, options.maxPendingEdits, options.editTimeout};
  /// Numbered 0 until the game sets one.
  Latest<NumberedView> view;
  /// All that the client was told is still true of a log that holds this cursor.
  Latest<std::optional<VoxelForgeCore::LogCursor>> newestCursor;
};

}  // namespace voxelforge::client
