#include "field/placement.h"

#include <algorithm>

namespace VoxelForgeCore::detail {

void ShapeUnion::joinInto(std::span<float> distances, const Block& block) const {
  // A shape that stays `blend` above the distance so far leaves every bit of it alone.
  float ceiling = limit_;
  for (const Shape& shape : shapes_) {
    const Range own = shape.bound(block.points.box);
    if (own.low < ceiling + blend_ || !block.workspace.culling()) {
      shape.joinInto(distances, block.points, blend_);
      ceiling = lesser(ceiling, own.high);
    }
  }
}

std::span<float> ShapeUnion::distances(const Block& block) const {
  if (block.workspace.culling() && bound(block.points.box).low >= limit_) {
    return {};
  }
  const std::span<float> result = block.arena().filled(block.size(), limit_);
  joinInto(result, block);
  return result;
}

Range ShapeUnion::bound(const BoxQ& box, Range before) const {
  for (const Shape& shape : shapes_) {
    before = smoothLesser(before, shape.bound(box), blend_);
  }
  return before;
}

void beginDistance(bool afresh, Block& block) {
  if (afresh) {
    forEach(block.size(), [block](std::size_t i) {
      block.sdf[i] = kFarDistance;
      block.roomWeight[i] = 0;
    });
  } else {
    forEach(block.size(),
            [sdf = block.sdf](std::size_t i) { sdf[i] = lesser(sdf[i], kFarDistance); });
  }
}

void beginDistance(bool afresh, Bounds& bounds) {
  bounds.sdf = afresh ? Range::of(kFarDistance) : lesser(bounds.sdf, kFarDistance);
}

}  // namespace VoxelForgeCore::detail
