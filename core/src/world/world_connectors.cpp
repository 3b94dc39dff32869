// The passages between strata, as geometry.
#include "VoxelForgeCore/world.h"
#include "field/field.h"

namespace VoxelForgeCore {

using namespace detail;

std::vector<FarConnectorSegment> WorldView::farConnectorSegments() const {
  std::vector<FarConnectorSegment> segments;
  for (std::size_t index = 0; index + 1 < snapshot_.configuration().strata.size(); ++index) {
    // A stratum's last passage is its way down.
    for (const Shape& shape : field().stratum(index).context.passages.back().shapes) {
      if (shape.kind == Shape::Kind::capsule) {
        const Vec3d start = toVoxels(shape.originQ);
        segments.push_back({index, start, start + convert<double>(shape.size),
                            greater(shape.radius, shape.endRadius)});
      }
    }
  }
  return segments;
}

std::vector<std::size_t> WorldView::farConnectorCandidates(const Vec3d& minVoxel,
                                                           const Vec3d& maxVoxel) const {
  const std::vector<FarConnectorSegment> segments = farConnectorSegments();
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const auto& [stratum, start, end, radius] = segments[index];
    bool overlaps = true;
    for (int axis = 0; axis < 3; ++axis) {
      overlaps = overlaps && minVoxel[axis] <= maxVoxel[axis] &&
                 minVoxel[axis] <= greater(start[axis], end[axis]) + radius &&
                 maxVoxel[axis] >= lesser(start[axis], end[axis]) - radius;
    }
    if (overlaps) {
      candidates.push_back(index);
    }
  }
  return candidates;
}

}  // namespace VoxelForgeCore
