// What a viewer asks for, and the limits on it.
#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "VoxelForgeCore/internal/view_planner.h"
#include "VoxelForgeCore/tile_codec.h"
#include "server/access/limits.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

inline constexpr std::size_t kMaxViewTiles = 65'536;
/// A display on the move holds more than its view.
inline constexpr std::size_t kMaxHeldTiles = 2 * kMaxViewTiles;

/// What is fixed for the life of a stream.
struct ViewStart {
  core::TileEncoding encoding = core::TileEncoding::plain;
  std::vector<core::HeldTile> held;
  /// Must be a place in this log.
  std::optional<core::LogCursor> cursor;
  /// With `atSequence`, the view shows no later edit.
  ReadOptions read;
  /// Only COMPACT tiles have patches.
  bool acceptPatches = false;
  /// How many removed tiles the client keeps as bases.
  std::size_t keptRemovedTiles = 0;
  /// The area of the client's token. A held tile that no view from this area could contain is
  /// removed without being read. Otherwise a client could get any tile by claiming to hold it.
  std::optional<core::VoxelBox> area;
  /// Tiles come with their products and groups with their loose pieces, and `held` has display
  /// hashes.
  bool withProducts = false;
};

struct ViewRequest {
  std::uint64_t number{};
  std::vector<core::Vec3d> viewpointsVoxels;
  core::StreamingSettings settings;
  /// The client left these to the world, so they follow its revisions.
  bool hasDefaultLodCount{};
  bool hasDefaultRadius{};
};

/// The settings of a checked request under a world's defaults, or its own if those would take it
/// past a limit.
core::StreamingSettings settingsUnder(const core::StreamingSettings& defaults, ViewRequest request);

/// INVALID_ARGUMENT, naming the field, for what is out of range or past a limit.
absl::Status checkViewStart(const ViewStart& start);
absl::Status checkViewRequest(const ViewRequest& request);

/// About the memory that a viewer needs for a checked request, if it starts with so many tiles.
std::int64_t viewBytes(const ViewRequest& request, std::size_t heldCount);

}  // namespace voxelforge::server
