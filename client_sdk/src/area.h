// The part of a world that a local-mode client holds.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "VoxelForgeCore/area.h"
#include "VoxelForgeCore/world.h"
#include "server/tiles/recent_collapses.h"

namespace voxelforge::client {

/// The cells of a view, and the tiles that it shows.
struct AreaLayout {
  /// Whether the server reports every change in a tile.
  bool watches(const VoxelForgeCore::TileKey& key) const;
  /// Whether the client also has every brush that reaches it.
  bool holds(const VoxelForgeCore::TileKey& key) const;
  bool reachesDenseCell(std::span<const VoxelForgeCore::EditBrush> brushes) const;

  VoxelForgeCore::AreaView view;
  VoxelForgeCore::StreamingSettings settings;
  /// The view's tiles, sorted. They are its cells, except that a cell which is split because it
  /// holds thin rock is replaced by finer tiles.
  std::vector<VoxelForgeCore::TileKey> tiles;
  std::map<VoxelForgeCore::TileKey, bool> isDenseByCell;
  /// The `tileReach` of each dense cell.
  std::vector<VoxelForgeCore::VoxelBox> denseReaches;
};

/// One state of the log, as far as a view's cells go. It never changes.
struct Area {
  VoxelForgeCore::LogCursor cursor;
  std::uint64_t revisedAt{};
  /// Meshing this gives the same tiles as the server's wherever the layout `holds` them. Its
  /// sequence numbers are local, and are not those of the log.
  VoxelForgeCore::WorldView world;
  std::shared_ptr<const AreaLayout> layout;
  /// The newest active collapses in its cells that happened while the client watched, in order.
  std::vector<server::SharedCollapse> collapses;
};

/// Where one area may differ from an earlier one, apart from its snapshot.
struct AreaNews {
  std::vector<VoxelForgeCore::AreaChange> changes;
  /// Cells whose changes were not reported.
  std::vector<VoxelForgeCore::TileKey> unwatched;
};

}  // namespace voxelforge::client
