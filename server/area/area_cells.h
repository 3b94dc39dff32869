// The cells of one client's view, and what it has been sent of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "VoxelForgeCore/area.h"
#include "VoxelForgeCore/world.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// A cell with more brushes than this is dense. A stamp counts as a brush for each 32 bytes. The
/// coarse limit is where a segment grows as large as a mesh. That of level 0 is far higher, because
/// a client can predict edits only in the cells that it holds.
inline constexpr std::size_t kMaxFineCellBrushes = 32'768;
inline constexpr std::size_t kMaxCoarseCellBrushes = 1024;

/// Stores no brushes, so its memory depends only on the size of the view. For one thread at a time.
class AreaCells {
 public:
  /// Sums up the reaches of the brushes that have come or gone in a cell.
  struct Change {
    core::VoxelBox box;
    /// A hash of the reaches, which does not depend on their order.
    std::uint64_t digest{};
  };

  /// Takes the cells of another view, and gives those that are new. The margin is the world's
  /// `productMarginVoxels`, and is the same in every call.
  std::vector<core::TileKey> moveTo(std::span<const core::TileKey> keys, int marginVoxels = 0);
  bool contains(const core::TileKey& key) const { return cells_.contains(key); }
  /// A box around all that the cells' tiles read.
  const core::VoxelBox& bounds() const { return bounds_; }

  std::map<core::TileKey, Change> changesAfter(std::uint64_t sequence,
                                               const core::WorldView& view) const;

  /// All of a cell, to send in place of whatever was sent before.
  core::AreaCell load(const core::TileKey& key, const core::WorldView& view);
  /// Gives the segment to append to a cell that has changed after `sequence`, or an empty asset if
  /// the cell was already dense. Gives nullopt if the cell must be loaded again, because a rollback
  /// has reached it or it has become dense.
  std::optional<core::Asset> extend(const core::TileKey& key, std::uint64_t sequence,
                                    const Change& change, const core::WorldView& view);

 private:
  struct Cell {
    std::size_t brushCount{};
    bool isDense{};
  };

  /// All that a tile and its products read.
  core::VoxelBox reachOf(const core::TileKey& key) const;
  void distribute(const core::TileKey& key, std::span<const core::VoxelBox> reaches,
                  std::map<core::TileKey, Change>& byCell) const;

  std::map<core::TileKey, Cell> cells_;
  /// The tiles above the cells, up to kMaxLod.
  std::set<core::TileKey> ancestors_;
  std::set<core::TileKey> roots_;
  core::VoxelBox bounds_;
  int marginVoxels_{};
};

}  // namespace voxelforge::server
