#include "field/shape_ops.h"

namespace VoxelForgeCore::detail {

ShapeModifier::ShapeModifier(const OpContext& context, Effect effect, float fillet)
    : ShapeOp(greater(fillet, kHardEdgeVoxels), 0),
      baseDensity_(context.baseDensity),
      sign_(effect == Effect::addRock ? 1 : -1),
      reach_(greater(fillet, kHardEdgeVoxels)) {}

/// The same ramp as a carve or fill. Since it adds to the density, it rounds off the junctions.
template <typename T>
T ShapeModifier::apply(const T& density, const T& distance) const {
  const T inside = smoothStep((reach_ - distance) * (0.5f / reach_));
  // Only what lies beyond saturation is taken off, and only where the shapes act.
  const T signedDensity = density * sign_;
  const T saturated =
      mix(signedDensity, lesser(signedDensity, baseDensity_), lesser(inside * 4, 1));
  return (saturated - inside * (2 * baseDensity_)) * sign_;
}

void ShapeModifier::evaluate(Block& block) const {
  const std::span<float> distances = shapesNear(block.points.box, block.workspace).distances(block);
  if (distances.empty()) {
    return;
  }
  trim(distances, block);
  forEach(block.size(), [this, distances, density = block.density](std::size_t i) {
    density[i] = apply(density[i], distances[i]);
  });
}

void ShapeModifier::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  const Range distance = shapesNear(box, workspace).bound(box);
  if (distance.low < reach_) {
    bounds.density = apply(bounds.density, trim(distance, box, workspace));
  }
}

}  // namespace VoxelForgeCore::detail
