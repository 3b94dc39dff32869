// The passages between strata, as geometry.
#include "VoxelForgeCore/world.h"
#include "field/field.h"
#include "math/voxel_box.h"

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
  const VoxelBox box{minVoxel, maxVoxel};
  if (!boxesMeet(box, box)) {  // It is empty.
    return {};
  }
  const std::vector<FarConnectorSegment> segments = farConnectorSegments();
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const FarConnectorSegment& segment = segments[index];
    const VoxelBox axis = boxWith({segment.start, segment.start}, segment.end);
    if (boxesMeet(box, grownBox(axis, segment.radius))) {
      candidates.push_back(index);
    }
  }
  return candidates;
}

}  // namespace VoxelForgeCore
