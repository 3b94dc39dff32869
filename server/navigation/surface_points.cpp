#include "server/navigation/surface_points.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace voxelforge::server {
namespace {

std::int8_t toPointUnits(double voxels) {
  return static_cast<std::int8_t>(voxels * SurfacePoint::kUnitsPerVoxel +
                                  (voxels < 0 ? -0.5 : 0.5));
}

/// `start` is the edge's lower end.
SurfacePoint pointOnEdge(core::Vec3i start, int axis, bool startsSolid,
                         const core::EdgeCrossing& crossing) {
  SurfacePoint point{.zQ = static_cast<std::uint16_t>(start.z * core::kSubvoxelsPerVoxel)};
  if (axis == 2) {
    point.zQ += crossing.offsetQ;
    point.isFloor = startsSolid;
  } else {
    const int back = startsSolid ? 0 : 1;
    start[axis] += back;
    (axis == 0 ? point.outX : point.outY) =
        toPointUnits(1.0 * crossing.offsetQ / core::kSubvoxelsPerVoxel - back);
  }
  if (point.isFloor) {
    // The octahedral encoding folds a normal that points down. This reads such a normal as
    // horizontal, which is just as much too steep to stand on.
    const int u = crossing.normal[0];
    const int v = crossing.normal[1];
    const int up = std::max(127 - std::abs(u) - std::abs(v), 0);
    const double length = std::sqrt(u * u + v * v + up * up);
    point.outX = toPointUnits(u / length);
    point.outY = toPointUnits(v / length);
  }
  point.x = static_cast<std::uint8_t>(start.x);
  point.y = static_cast<std::uint8_t>(start.y);
  return point;
}

SurfacePoints listSurfacePoints(const core::TileSurface& surface) {
  constexpr int kCells = core::kTileCells;
  constexpr int kRows = kCells + 1;
  constexpr std::uint64_t kEdgesInRow = (std::uint64_t{1} << kCells) - 1;
  const std::vector<std::uint64_t>& rows = surface.solidRows;
  SurfacePoints listed;
  listed.points.reserve(surface.crossings.size());
  auto crossing = surface.crossings.begin();
  for (int index = 0; index < std::ssize(rows); ++index) {
    const int y = index % kRows;
    const int z = index / kRows;
    const std::uint64_t row = rows[index];
    const std::array<std::uint64_t, 3> crossed{(row ^ (row >> 1)) & kEdgesInRow,
                                               y < kCells ? row ^ rows[index + 1] : 0,
                                               z < kCells ? row ^ rows[index + kRows] : 0};
    for (int axis = 0; axis < 3; ++axis) {
      for (std::uint64_t bits = crossed[axis]; bits != 0; bits &= bits - 1, ++crossing) {
        if (const int x = std::countr_zero(bits); std::max({x, y, z}) < kCells) {
          listed.points.push_back(pointOnEdge({x, y, z}, axis, ((row >> x) & 1) != 0, *crossing));
        }
      }
    }
  }
  return listed;
}

}  // namespace

std::shared_ptr<const SurfacePoints> getSurfacePoints(TileCache& cache, const core::WorldView& view,
                                                      const core::TileKey& key) {
  return cache.getProduct(view.sequence(), {{ProductKind::surfacePoints}, key},
                          core::tileReach(key), [&] {
                            std::string error;
                            return listSurfacePoints(view.generateSurface(key, {}, error).value());
                          });
}

}  // namespace voxelforge::server
