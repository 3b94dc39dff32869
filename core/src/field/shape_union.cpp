#include "field/shape_union.h"

#include <optional>

namespace VoxelForgeCore::detail {

template <typename Distances>
void ShapeUnion::join(const Block& block, Distances distances) const {
  const Points& points = block.points;
  std::optional<RunBoxes> boxes;
  // An upper bound on the distances so far. A shape that stays `blend` above it changes no bit.
  float ceiling = limit_;
  for (const auto& [reach, shape] : members_) {
    if (!block.workspace.culling()) {
      shape.joinInto(distances(), points, blend_);
    } else if (!reach.meets(points.box)) {
      continue;
    } else if (isWide(points)) {
      const Runs runs = (boxes ? *boxes : boxes.emplace(points, block.arena())).meeting(reach);
      if (!runs.empty()) {
        shape.joinInto(distances(), points, blend_, runs);
      }
    } else if (const Range own = shape.bound(points.box); own.low < ceiling + blend_) {
      // Finding the exact ceiling costs a tenth as much as joining a shape, and often shows that a
      // shape outside the block can be skipped.
      ceiling = own.low > blend_ ? rangeOf(distances()).high : ceiling;
      if (own.low < ceiling + blend_) {
        shape.joinInto(distances(), points, blend_);
        ceiling = lesser(ceiling, own.high);
      }
    }
  }
}

void ShapeUnion::joinInto(std::span<float> distances, const Block& block) const {
  join(block, [distances] { return distances; });
}

std::span<float> ShapeUnion::distances(const Block& block) const {
  std::span<float> result;
  join(block, [&] {
    return result.empty() ? result = block.arena().filled(block.size(), limit_) : result;
  });
  return result;
}

Range ShapeUnion::bound(const BoxQ& box, Range before) const {
  for (const auto& [reach, shape] : members_) {
    if (reach.meets(box)) {
      before = smoothLesser(before, shape.bound(box), blend_);
    }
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
