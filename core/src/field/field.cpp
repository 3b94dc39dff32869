#include "field/field.h"

#include <algorithm>

#include "field/paint.h"

namespace VoxelForgeCore::detail {
namespace {

template <typename T>
void scatter(std::span<T> part, const Subset& subset, std::span<T> whole) {
  if (subset.indices.empty() && !part.empty()) {
    std::ranges::copy(part, &whole[subset.first]);
    return;
  }
  for (std::size_t i = 0; i < part.size(); ++i) {
    whole[subset.indices[i]] = part[i];
  }
}

double longestSide(const BoxQ& box) { return toVoxels(box.size()[box.longestAxis()]); }

}  // namespace

Vec3d Field::Layer::anchorNear(double x, double y) const {
  const Extent& extent = context.extent;
  // A stratum with no open space of its own still has its spine.
  Vec3d anchor = ops.anchorNear(x, y).value_or(Vec3d{0, 0, extent.innerBottom});
  anchor.z =
      clampTo(anchor.z, extent.innerBottom, greater(extent.innerBottom, extent.innerTop - 8));
  return anchor;
}

Field::Field(std::vector<Layer> layers, float baseDensity, const Palette& palette)
    : baseDensity_(baseDensity), layers_(std::move(layers)) {
  for (const Material& material : palette) {
    isUndiggable_[material.id] = !material.diggable;
  }
}

const Field::Layer& Field::layerAt(std::int32_t zQ) const {
  return *std::ranges::partition_point(layers_,
                                       [zQ](const Layer& layer) { return layer.bottomQ > zQ; });
}

Block Field::evaluate(const Points& points, Channels wanted, Workspace& workspace) const {
  const BoxQ& box = points.box;
  const Layer& layer = layerAt(box.high.z);
  if (box.low.z < layer.bottomQ) {
    return evaluateInHalves(points, 2, layer.bottomQ, wanted, workspace);
  }
  if (longestSide(box) > layer.context.widestBlockVoxels) {
    return evaluateInHalves(points, box.longestAxis(), box.centre()[box.longestAxis()], wanted,
                            workspace);
  }
  Block block(points, wanted, baseDensity_, workspace);
  layer.ops.evaluate(block);
  forEach(block.size(), [density = block.density, limit = baseDensity_](std::size_t i) {
    // Adding zero turns -0 into 0, so a skipped op and one that added nothing give the same bits.
    density[i] = clampTo(density[i], -limit, limit) + 0.0f;
  });
  return block;
}

Block Field::evaluateForBrushes(const Points& points, Channels wanted, Workspace& workspace) const {
  if ((wanted & kGuard) == 0) {
    return evaluate(points, wanted, workspace);
  }
  Block block = evaluate(points, wanted | kDensity | kMaterial, workspace);
  block.digLimit = isUndiggable_[kStoneMaterial]
                       ? evaluate(points, kGuard | kGuardedStone, workspace).guard
                       : workspace.arena.copy(block.guard);
  for (std::size_t i = 0; i < block.size(); ++i) {
    const float guard = block.digLimit[i] + 0.0f;
    const float limit = isUndiggable_[block.material[i] & ~kCeilingBit]
                            ? lesser(guard, -kVoxelsPerQ)
                            : greater(guard, 0.0f);
    block.digLimit[i] = greater(block.density[i], limit);
    block.guard[i] = greater(block.density[i], block.guard[i] + 0.0f);
  }
  block.material = block.material.first((wanted & kMaterial) != 0 ? block.size() : 0);
  block.wanted = wanted | kDistance;
  return block;
}

Block Field::evaluateInHalves(const Points& points, int axis, std::int32_t limitQ, Channels wanted,
                              Workspace& workspace) const {
  const Block whole(points, wanted, baseDensity_, workspace);
  const Arena::Scope scope(workspace.arena);
  for (const Subset& half : splitPoints(points, axis, limitQ, workspace.arena)) {
    const Arena::Scope halfScope(workspace.arena);
    const Block part = evaluate(half.points, wanted, workspace);
    scatter(part.density, half, whole.density);
    scatter(part.material, half, whole.material);
    scatter(part.guard, half, whole.guard);
  }
  return whole;
}

Range Field::bound(const BoxQ& box, Workspace& workspace, std::int32_t columnStepQ) const {
  const Layer& layer = layerAt(box.high.z);
  BoxQ inside = box;
  inside.low.z = greater(box.low.z, layer.bottomQ);
  const bool isUniform = &layer == &layers_.front() || &layer == &layers_.back();
  if (!isUniform && longestSide(inside) > 2 * layer.context.widestBlockVoxels) {
    return Range::around(baseDensity_);
  }
  Bounds bounds{.density = Range::of(-baseDensity_), .columnStepQ = columnStepQ};
  layer.ops.bound(inside, bounds, workspace);
  const Range density = clampTo(bounds.density, -baseDensity_, baseDensity_);
  if (inside == box) {
    return density;
  }
  return density.joined(
      bound({box.low, {box.high.x, box.high.y, layer.bottomQ - 1}}, workspace, columnStepQ));
}

}  // namespace VoxelForgeCore::detail
