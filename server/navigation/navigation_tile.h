// What one agent can walk in one cube of the world, as a product in the tile cache.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "server/navigation/polygons.h"

namespace voxelforge::server {

/// What probing the field above a floor has found. See hidden_rock.h.
enum class Clearance : std::uint8_t { unknown, clear, obstructed };

/// Immutable, but for the clearances, which any thread may fill in.
class NavigationTile {
 public:
  /// A navigation tile is as large as a level-0 tile, but straddles eight of them. All the surface
  /// that it needs for an agent of a person's size then lies in those eight.
  static constexpr core::Vec3i kOffset{16, 16, 13};

  static core::Vec3i originOf(const core::Vec3i& coordinate);
  /// The tile that has a floor at a position.
  static core::Vec3i coordinateAt(const core::Vec3d& position);

  /// From the cache, or else built on this thread. `agent` is the gait's place in the view's world
  /// file. May throw StoreError.
  static std::shared_ptr<const NavigationTile> get(TileCache& cache, const core::WorldView& view,
                                                   int agent, const Gait& gait,
                                                   const core::Vec3i& coordinate);

  std::size_t bytes() const;
  const Polygons& polygons() const { return polygons_; }
  /// Builds the polygons anew, as if those floors were not there.
  Polygons polygonsWithout(const std::function<bool(const Floor&)>& isLeftOut,
                           const Gait& gait) const;
  /// The floors of one column, counted from the tile's origin.
  std::span<const Floor> column(int x, int y) const;
  /// For one of the floors that `column` gave. It holds for as long as the tile does.
  std::atomic<Clearance>& clearanceOf(const Floor& floor) const {
    return clearances_[&floor - floors_.data()];
  }

 private:
  NavigationTile(std::span<const Floor> floors, const Gait& gait);

  Polygons polygons_;
  std::vector<Floor> floors_;
  mutable std::vector<std::atomic<Clearance>> clearances_;
  /// The floors of other tiles that this tile's portals lead to.
  std::vector<Floor> floorsAround_;
  /// Empty if there are no floors.
  std::vector<std::uint16_t> columnStarts_;
};

}  // namespace voxelforge::server
