// Builds the water's surface in one tile.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "water/water.h"

namespace VoxelForgeCore::detail {

/// Still water covers whole cells of the tile's lattice, merged into rectangles. A river is one
/// ribbon at every LOD, clipped to the tile, so it shows even where it is narrower than a cell.
class WaterMesher {
 public:
  WaterMesher(const TileKey& key, Memo& memo);

  void add(const WaterBody& body);
  WaterMesh finish() &&;

 private:
  struct Corner {
    /// In voxels from the tile's origin.
    Vec3d position;
    Vec3d flow;
  };
  /// Convex, and counter-clockwise from above.
  using Polygon = std::vector<Corner>;
  using Section = std::array<Corner, 2>;
  /// Bit x of element y stands for that cell.
  using Cells = std::array<std::uint32_t, kTileCells>;

  Cells wetCells(const WaterBody& body);
  void addStillWater(const WaterBody& body);
  void addRiver(const WaterBody& body);
  /// The left and the right end of the ribbon at one point of the course, or so many half widths
  /// downstream of it.
  Section crossSection(const River& river, std::size_t index, double downstream = 0) const;
  void addStretch(const Section& upper, const Section& lower);
  Polygon clippedToTile(Polygon polygon) const;
  void addPolygon(const Polygon& polygon);
  std::uint32_t indexOf(const Corner& corner);

  TileKey key_;
  Vec3d origin_;
  double span_;
  Workspace workspace_{true};
  WaterMesh mesh_;
  std::map<std::array<float, 5>, std::uint32_t> indices_;
};

}  // namespace VoxelForgeCore::detail
