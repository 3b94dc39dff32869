// What `Client::poll` tells the game. Later versions add kinds of event, so ignore unknown ones.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "VoxelForgeCore/tile.h"
#include "VoxelForgeCore/view_planner.h"
#include "voxelforge/client/world_info.h"

namespace voxelforge::client {

/// The world that the following tiles belong to. It comes before the first tile, and again after a
/// `Reset`.
struct Joined {
  WorldInfo world;
};

struct ShownTile {
  /// Has no triangles if the tile is all rock or all air.
  VoxelForgeCore::TileMesh mesh;
  /// Draw `drawIndices(mesh, seams)`, and collide with `drawIndices(mesh, 0)`.
  VoxelForgeCore::SeamMask seams{};
};

/// Changes to show in one frame. The terrain has no cracks or overlaps after each whole group.
struct TileGroup {
  /// The new meshes hold the edits up to this one.
  std::uint64_t sequence{};
  /// Each is new, or replaces the tile with its key.
  std::vector<ShownTile> tiles;
  std::vector<VoxelForgeCore::TileKey> removed;
  /// Tiles that keep their mesh but draw other seam patches.
  std::vector<VoxelForgeCore::TileSeams> seams;
  /// Element L holds the level-L tiles that were meshed again because of edits.
  std::vector<std::vector<VoxelForgeCore::TileKey>> affectedByLod;
};

/// The groups so far add up to the whole view, with every edit up to `sequence`.
struct ViewComplete {
  std::uint64_t sequence{};
  /// Which view: what `Client::setView` returned for it.
  std::uint64_t viewNumber{};

  friend bool operator==(const ViewComplete&, const ViewComplete&) = default;
};

/// The server will not stream a view, as when it is too large. The tiles stay as they are, and miss
/// all edits, until another view is set.
struct ViewRefused {
  std::uint64_t viewNumber{};
  absl::Status reason;
};

enum class EditOutcome {
  /// It is durable in the log.
  accepted,
  /// It is not in the log.
  refused,
  /// No answer came in time. To find out, submit it again with the same request id.
  unknown,
};

/// Each submitted edit gets exactly one, in the order of submission.
struct EditFinished {
  std::string requestId;
  EditOutcome outcome{};
  /// If accepted.
  std::uint64_t sequence{};
  /// Why it was not accepted.
  absl::Status reason;
};

enum class ConnectionState {
  connected,
  /// The server cannot be reached, and the client keeps trying.
  reconnecting,
  /// Trying again would not help, so the client has stopped.
  failed,
};

/// Of several that are waiting to be polled, only the newest is kept.
struct ConnectionChanged {
  ConnectionState state{};
  absl::Status reason;
};

/// The server's log is no longer the one that the client knew, as after a restore from a backup.
/// Drop every tile: the view starts afresh.
struct Reset {
  absl::Status reason;
};

/// Local mode cannot reproduce this world, so the client streams its tiles from now on. Keep the
/// tiles: any that are wrong will be replaced.
struct FellBackToStreaming {
  absl::Status reason;
};

using Event = std::variant<Joined, TileGroup, ViewComplete, ViewRefused, EditFinished,
                           ConnectionChanged, Reset, FellBackToStreaming>;

}  // namespace voxelforge::client
