// What a client's threads share, and what outlasts each connection.
#pragma once

#include <optional>

#include "disk_cache.h"
#include "display.h"
#include "event_queue.h"
#include "known_world.h"
#include "latest.h"
#include "outbox.h"
#include "path_watches.h"
#include "pending_queries.h"
#include "predictions.h"
#include "token_keeper.h"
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

  /// The newest sequence that the client has heard of.
  std::uint64_t newestSequence() const {
    return newestCursor.get().value_or(VoxelForgeCore::LogCursor{}).sequence;
  }

  const ClientOptions options;
  DiskCache cache{options.offline ? "" : options.cacheDirectory, options.maxCacheBytes};
  EventQueue events{options.maxQueuedTileBytes};
  Display display{events};
  Predictions predictions{options.predictEdits && !options.atSequence,
                          options.mode == Mode::local ? kMaxPredictedBrushes : 0,
                          options.editTimeout};
  KnownWorld world{events, display, predictions, !options.atSequence};
  Outbox outbox{events, predictions, options.maxPendingEdits, options.editTimeout};
  PendingQueries queries{events, options.connection.callTimeout};
  PathWatches pathWatches{events};
  TokenKeeper token{events, options.connection.token, options.tokenNotice};
  /// Numbered 0 until the game sets one.
  Latest<NumberedView> view;
  /// Of the server that last answered.
  Latest<VoxelForgeCore::BrushLimits> brushLimits;
  /// The newest cursor that the client has seen. If a server's log holds this cursor, all that the
  /// client has been told is still true there.
  Latest<std::optional<VoxelForgeCore::LogCursor>> newestCursor;
};

}  // namespace voxelforge::client
