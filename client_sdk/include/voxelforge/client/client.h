// A game's link to one world: tiles around its viewpoints come in, and its edits go out.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "voxelforge/client/connection.h"
#include "voxelforge/client/events.h"
#include "voxelforge/client/view.h"

namespace voxelforge::client {

enum class Mode {
  /// The server sends meshes.
  streamed,
  /// The server sends the world file and the log, and the client makes the same meshes itself.
  local,
};

struct ClientOptions {
  ConnectionOptions connection;
  Mode mode = Mode::streamed;
  /// Show the world as it was after this edit, and no later one.
  std::optional<std::uint64_t> atSequence;

  /// An edit without an answer for this long ends as unknown.
  std::chrono::milliseconds editTimeout{30'000};
  /// The most edits whose results have not yet been polled.
  std::size_t maxPendingEdits = 4096;
  /// No more tiles are fetched or made while the unpolled ones take more than this.
  std::size_t maxQueuedTileBytes = std::size_t{64} << 20;
  /// The pause between attempts to connect doubles from 50 ms up to this.
  std::chrono::milliseconds maxReconnectDelay{2000};

  /// In local mode, the threads that mesh: from 1 to 256.
  int meshThreads = 2;
  /// In local mode, the first tile's hash is compared with the server's, and then at most one this
  /// often.
  std::chrono::milliseconds hashCheckInterval{5000};
};

/// Connects, reconnects, resumes and resends on threads of its own, and reports only through
/// `poll`. Thread-safe. No method waits for the network.
class Client {
 public:
  /// Makes a fresh connection for each attempt. It is called on one of the client's threads.
  using Connector = std::function<std::unique_ptr<Connection>()>;

  /// Fails only for options that are out of range: the server need not be up yet.
  static absl::StatusOr<std::unique_ptr<Client>> create(const ClientOptions& options);
  /// The same over another transport, such as one that injects faults.
  static absl::StatusOr<std::unique_ptr<Client>> create(const ClientOptions& options,
                                                        Connector connector);

  /// Destroying a client drops its pending edits, each of which may or may not be applied.
  virtual ~Client() = default;

  /// Replaces the view, and gives the number that `ViewComplete` will repeat. Cheap enough for
  /// every frame: the number rises only when a viewpoint enters another level-0 tile or a setting
  /// changes. A client that sets no view gets no tiles.
  virtual absl::StatusOr<std::uint64_t> setView(View view) = 0;

  /// Queues an edit, also while disconnected, and gives its request id, which is generated if it
  /// has none. Edits are applied in this order, each at most once, and each gets one
  /// `EditFinished`. An edit that is malformed or over `maxPendingEdits` is refused here instead.
  virtual absl::StatusOr<std::string> submit(VoxelForgeCore::EditRequest edit) = 0;

  /// The events since the last call, in order, waiting up to `timeout` for the first. With
  /// `maxEvents`, a game can spread a burst of tiles over several frames.
  virtual std::vector<Event> poll(
      std::chrono::milliseconds timeout = {},
      std::size_t maxEvents = std::numeric_limits<std::size_t>::max()) = 0;
};

}  // namespace voxelforge::client
