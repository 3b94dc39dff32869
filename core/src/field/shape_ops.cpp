#include "field/shape_ops.h"

namespace VoxelForgeCore::detail {

ShapeModifier::ShapeModifier(const OpContext& context, const Settings& settings)
    : ShapeOp(settings.fillet, 0),
      baseDensity_(context.baseDensity),
      sign_(settings.effect == Effect::addRock ? 1 : -1),
      fillet_(settings.fillet),
      roughness_(settings.roughness),
      noise_(hashWords(settings.seed, 0), settings.noise),
      bottomQ_(toQ(settings.bottom)),
      topQ_(toQ(settings.top)) {}

/// The same ramp as a carve or fill. Since it adds to the density, it rounds off the junctions.
template <typename T>
T ShapeModifier::apply(const T& density, const T& distance) const {
  const T inside = smoothStep((fillet_ - distance) * (0.5f / fillet_));
  // The density is saturated first, but only where the shapes act, so elsewhere no bit changes.
  const T opposed = density * sign_;
  const T saturated = mix(opposed, lesser(opposed, baseDensity_), lesser(inside * 4, 1));
  return (saturated - inside * (2 * baseDensity_)) * sign_;
}

void ShapeModifier::evaluate(Block& block) const {
  const std::span<float> distances = shapesNear(block.points.box, block.workspace).distances(block);
  if (distances.empty()) {
    return;
  }
  // Each step below only raises a distance, so a distance that was cut off at the fillet still has
  // no effect.
  if (roughness_ > 0) {
    const std::span<float> noise = noise_.sample(block.points, block.arena());
    forEach(block.size(), [=, depth = roughness_](std::size_t i) {
      distances[i] += clampTo(noise[i] + 0.5f, 0, 1) * depth;
    });
  }
  if (const ShapeUnion* spared = sparedNear(block.points.box, block.workspace)) {
    const std::span<float> clearances = spared->distances(block);
    forEach(clearances.size(), [=, fillet = fillet_](std::size_t i) {
      distances[i] = greater(distances[i], fillet - clearances[i]);
    });
  }
  forEach(block.size(), [this, distances, block](std::size_t i) {
    const float outside =
        greater(-offsetVoxels(block.points.z[i], bottomQ_), offsetVoxels(block.points.z[i], topQ_));
    block.density[i] = apply(block.density[i], greater(distances[i], outside));
  });
}

void ShapeModifier::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  Range distance = shapesNear(box, workspace).bound(box);
  if (distance.low >= fillet_) {
    return;
  }
  distance.high += roughness_;
  if (const ShapeUnion* spared = sparedNear(box, workspace)) {
    distance = greater(distance, fillet_ - spared->bound(box));
  }
  const Range outside = greater(-offsetRange(box, 2, bottomQ_), offsetRange(box, 2, topQ_));
  bounds.density = apply(bounds.density, greater(distance, outside));
}

}  // namespace VoxelForgeCore::detail
