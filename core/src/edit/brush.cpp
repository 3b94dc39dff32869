#include "edit/brush.h"

#include <type_traits>

namespace VoxelForgeCore::detail {
namespace {

using Operation = EditBrush::Operation;

Shape shapeOf(const EditBrush& brush) {
  if (brush.shape == EditBrush::Shape::roundedBox) {
    return Shape::roundedBox(brush.a, brush.b, brush.radius);
  }
  return Shape::capsule(brush.a, brush.shape == EditBrush::Shape::capsule ? brush.b : brush.a,
                        brush.radius);
}

}  // namespace

Brush::Brush(const EditBrush& brush)
    : shape_(shapeOf(brush)),
      operation_(brush.operation),
      strength_(brush.strength),
      falloff_(greater(brush.falloff, kVoxelsPerQ)),
      fadedAt_(brush.shape == EditBrush::Shape::sphere ? 0 : falloff_),
      // A carve's density, distance * B / 2, has saturated two voxels out.
      reach_(shape_.reach(operation_ == Operation::densityOffset ? fadedAt_ : 2)) {}

template <Operation kOperation, typename T>
T Brush::applied(const T& density, const T& distance, float baseDensity) const {
  if constexpr (kOperation == Operation::carve) {
    return lesser(greater(density, distance * (-baseDensity / 2)), baseDensity);
  } else if constexpr (kOperation == Operation::addRock) {
    return greater(lesser(density, distance * (baseDensity / 2)), -baseDensity);
  } else {
    const T weight = smoothStep((fadedAt_ - distance) * (1 / falloff_));
    return clampTo(density - weight * strength_, -baseDensity, baseDensity);
  }
}

/// Calls `use` with the operation as a constant, so that a loop inside it has no branch.
template <typename Use>
auto Brush::withOperation(Use use) const {
  switch (operation_) {
    case Operation::carve:
      return use(std::integral_constant<Operation, Operation::carve>());
    case Operation::addRock:
      return use(std::integral_constant<Operation, Operation::addRock>());
    case Operation::densityOffset:
      break;
  }
  return use(std::integral_constant<Operation, Operation::densityOffset>());
}

void Brush::apply(const Points& points, std::span<float> densities, float baseDensity,
                  Arena& arena) const {
  const Arena::Scope scope(arena);
  const std::span<const float> distances = shape_.distances(points, arena);
  withOperation([&](auto operation) {
    forEach(densities.size(), [=, *this](std::size_t i) {
      densities[i] = applied<operation.value>(densities[i], distances[i], baseDensity) + 0.0f;
    });
  });
}

Range Brush::bound(const BoxQ& box, const Range& density, float baseDensity) const {
  // Each operation is monotone in both its inputs, rounding included, so this needs no margin.
  return withOperation([&](auto operation) {
    return applied<operation.value>(density, shape_.bound(box), baseDensity);
  });
}

}  // namespace VoxelForgeCore::detail
