#include "tests/bench/core/openvdb_peer.h"

#ifdef VOXELFORGE_HAS_OPENVDB

#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/global_control.h>

namespace voxelforge::bench {

std::function<std::size_t()> prepareOpenVdbMesher(std::span<const float> densities) {
  using openvdb::Coord;
  using openvdb::CoordBBox;
  constexpr int kSide = 35;
  const auto densityAt = [&](const Coord& at) {
    return densities[at.x() + kSide * (at.y() + kSide * at.z())];
  };
  // OpenVDB looks at the edges of active voxels, and reads the cells around those edges.
  const auto grid = std::make_shared<openvdb::FloatGrid>(1.0f);
  auto voxels = grid->getAccessor();
  for (const Coord& at : CoordBBox(Coord(1), Coord(kSide - 3))) {
    const auto crossesTo = [&](int x, int y, int z) {
      return (densityAt(at) < 0) != (densityAt(at.offsetBy(x, y, z)) < 0);
    };
    if (crossesTo(1, 0, 0) || crossesTo(0, 1, 0) || crossesTo(0, 0, 1)) {
      for (const Coord& near : CoordBBox(at.offsetBy(-1), at.offsetBy(1))) {
        voxels.setValueOnly(near, densityAt(near));
      }
      voxels.setValueOn(at);
    }
  }
  const auto oneThread =
      std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, 1);
  return [grid, oneThread] {
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(*grid, points, quads, 0.0);
    return 2 * quads.size();
  };
}

}  // namespace voxelforge::bench

#endif
