// The navigation tiles that one search has loaded, linked by Detour.
#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/navigation/navigation_tile.h"

namespace voxelforge::server {

/// A point on a floor.
struct Footing {
  core::Vec3d position;
  /// The heights between which the capsule's tip fits there.
  double lowestTip{};
  double highestTip{};
  /// The centre of the floor's square.
  core::Vec3d middle;
  /// The floor's clearance. The pointer is valid for as long as the mesh that gave it.
  std::atomic<Clearance>* clearance{};
};

/// An edge that leads to another polygon.
struct Portal {
  dtPolyRef polygon{};
  core::Vec3d start;
  core::Vec3d end;
};

/// A `dtNavMesh` writes its links into its tiles and holds floats, so each search has its own, with
/// copies of the cached polygons around its own origin. Positions here are the world's. For one
/// thread at a time. A call that loads a tile may throw StoreError.
class SearchMesh {
 public:
  /// `agent` is a place in the view's world file. No tile outside the closed box `area` is loaded.
  /// The floors whose middles are `excluded` are left out. Those, the cache and the view must
  /// outlive it.
  SearchMesh(TileCache& cache, const core::WorldView& view, int agent, const core::VoxelBox& area,
             const core::Vec3d& origin, std::span<const core::Vec3d> excluded);

  const Gait& gait() const { return gait_; }
  const core::VoxelBox& area() const { return area_; }
  std::size_t tileCount() const { return tiles_.size(); }
  /// Whether a tile that was wanted did not fit in the budget, or in Detour's limits.
  bool hasRefusedTile() const { return hasRefusedTile_; }
  /// The reach of each loaded tile.
  std::vector<core::VoxelBox> reaches() const;

  /// Loads the tiles that meet a closed box, and gives the middles of their floors in it.
  std::vector<core::Vec3d> loadFloorsIn(const core::VoxelBox& box);
  /// The loaded floor under or over a position that is nearest in height, and within `reach`.
  std::optional<Footing> footingAt(const core::Vec3d& position, double reach) const;

  /// The polygon that has a point of a floor, or 0.
  dtPolyRef polygonAt(const core::Vec3d& position) const;
  core::Vec3d nearestPointOf(dtPolyRef polygon, const core::Vec3d& position) const;
  /// The mean of its corners.
  core::Vec3d centreOf(dtPolyRef polygon) const;
  /// Numbers the loaded polygons from 0 to `polygonCount`. Loading changes no number.
  std::size_t indexOf(dtPolyRef polygon) const;
  std::size_t polygonCount() const { return polygonCount_; }
  /// Loads the tiles that a polygon leads to, and puts the ways out of it in `portals`.
  void loadPortals(dtPolyRef polygon, std::vector<Portal>& portals);

  /// The ends and corners of the shortest line through a chain of polygons.
  std::vector<core::Vec3d> pullString(std::span<const dtPolyRef> corridor, const core::Vec3d& from,
                                      const core::Vec3d& to) const;

 private:
  struct LinkedTile {
    core::Vec3i coordinate;
    const Polygons* polygons{};
    std::size_t firstIndex{};
  };

  void load(const core::Vec3i& coordinate);
  bool link(const core::Vec3i& coordinate, const Polygons& polygons);
  bool isExcluded(const core::Vec3d& middle) const;
  /// Null unless it is loaded.
  const NavigationTile* findTile(const core::Vec3i& coordinate) const;
  std::array<float, 3> toDetour(const core::Vec3d& position) const;
  core::Vec3d fromDetour(const float* position) const;

  TileCache& cache_;
  const core::WorldView& view_;
  const int agent_;
  const Gait gait_;
  const core::VoxelBox area_;
  const std::span<const core::Vec3d> excluded_;
  /// Detour counts from the corner of this tile's polygons.
  const core::Vec3i originTile_;
  core::Vec3d origin_;

  std::map<core::Vec3i, std::shared_ptr<const NavigationTile>> tiles_;
  /// Caches the last lookup, since consecutive footings of a line are mostly in the same tile.
  mutable decltype(tiles_)::const_iterator lastFound_ = tiles_.end();
  /// The polygons that were built again for the tiles that have excluded floors.
  std::deque<Polygons> rebuilt_;
  /// By Detour's index. Those with no polygons are left out.
  std::vector<LinkedTile> linked_;
  std::size_t polygonCount_ = 0;
  bool hasRefusedTile_ = false;
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
};

}  // namespace voxelforge::server
