#include "edit/brush.h"

#include <type_traits>

namespace VoxelForgeCore::detail {
namespace {

using Operation = EditBrush::Operation;

Shape brushShape(const EditBrush& brush) {
  if (brush.shape == EditBrush::Shape::roundedBox) {
    return Shape::roundedBox(brush.a, brush.b, brush.radius);
  }
  return Shape::capsule(brush.a, brush.shape == EditBrush::Shape::capsule ? brush.b : brush.a,
                        brush.radius);
}

/// A density of 0 is air, so the surface of added rock would be air, and blocks that touch would
/// not join. Only the inside moves, so a fill covers exactly the samples that a carve of the same
/// shape does.
float closedDistance(float distance) {
  return distance <= 0 ? lesser(distance, -kVoxelsPerQ) : distance;
}

}  // namespace

Brush::Brush(const EditBrush& brush)
    : shape_(brushShape(brush)),
      strength_(brush.strength),
      falloff_(brush.falloff),
      operation_(brush.operation),
      isSphere_(brush.shape == EditBrush::Shape::sphere),
      placesMaterial_(VoxelForgeCore::placesMaterial(brush)),
      material_(brush.material),
      version_(brush.version) {
  reach_ = shape_.reach(isHard(operation_) ? kHardReachVoxels : fadedAt());
}

EditBrush Brush::description() const {
  EditBrush brush{.operation = operation_,
                  .a = toVoxels(shape_.originQ),
                  .radius = shape_.radius,
                  .strength = strength_,
                  .falloff = falloff_,
                  .material = material_,
                  .version = version_};
  if (shape_.kind == Shape::Kind::roundedBox) {
    brush.shape = EditBrush::Shape::roundedBox;
    brush.b = convert<double>(shape_.size);
  } else if (!isSphere_) {
    brush.shape = EditBrush::Shape::capsule;
    brush.b = brush.a + convert<double>(shape_.size);
  }
  return brush;
}

float Brush::fadedAt() const {
  const bool fadesOutside = operation_ == Operation::densityOffset && !isSphere_;
  return fadesOutside ? greater(falloff_, kVoxelsPerQ) : 0;
}

bool Brush::closesSurface() const { return operation_ == Operation::addRock && version_ > 1; }

std::span<const float> Brush::limitsIn(const Block& block) const {
  return version_ > 1 ? block.digLimit : block.guard;
}

bool Brush::mayChangeSigns(const BoxQ& box) const {
  return operation_ != Operation::paint && reach_.meets(box) && shape_.bound(box).low <= fadedAt();
}

template <Operation kOperation, typename T>
T Brush::applied(const T& density, const T& distance, float fadedAt, float baseDensity) const {
  if constexpr (kOperation == Operation::carve) {
    return lesser(greater(density, distance * (-baseDensity / 2)), baseDensity);
  } else if constexpr (kOperation == Operation::addRock) {
    return greater(lesser(density, distance * (baseDensity / 2)), -baseDensity);
  } else {
    const T weight = smoothStep((fadedAt - distance) * (1 / greater(falloff_, kVoxelsPerQ)));
    return clampTo(density - weight * strength_, -baseDensity, baseDensity);
  }
}

/// Calls `use` with an operation on densities as a constant, so that a loop inside it has no
/// branch.
template <typename Use>
auto Brush::withOperation(Use use) const {
  switch (operation_) {
    case Operation::carve:
      return use(std::integral_constant<Operation, Operation::carve>());
    case Operation::addRock:
      return use(std::integral_constant<Operation, Operation::addRock>());
    default:
      return use(std::integral_constant<Operation, Operation::densityOffset>());
  }
}

void Brush::apply(const Block& block, float baseDensity) const {
  const Arena::Scope scope(block.arena());
  const std::span<float> distances = shape_.distances(block.points, block.arena());
  if (operation_ == Operation::paint) {
    paint(block, distances);
    return;
  }
  forEach(closesSurface() ? distances.size() : 0,
          [distances](std::size_t i) { distances[i] = closedDistance(distances[i]); });
  const std::span<float> densities = block.density;
  const std::span<const float> limits = limitsIn(block);
  const bool places = placesMaterial_ && !block.material.empty();
  const std::span<const float> before =
      block.arena().copy(densities.first(places || !limits.empty() ? block.size() : 0));
  withOperation([&](auto operation) {
    forEach(densities.size(), [=, faded = fadedAt(), *this](std::size_t i) {
      densities[i] =
          applied<operation.value>(densities[i], distances[i], faded, baseDensity) + 0.0f;
    });
  });
  // What an older brush has dug past the limit stays dug.
  forEach(limits.size(), [=](std::size_t i) {
    densities[i] = lesser(densities[i], greater(before[i], limits[i]));
  });
  forEach(places ? block.size() : 0,
          [=, materials = block.material, own = material_](std::size_t i) {
            materials[i] = before[i] >= 0 && densities[i] < 0 ? own : materials[i];
          });
}

void Brush::paint(const Block& block, std::span<const float> distances) const {
  const std::span<const float> limits = limitsIn(block);
  for (std::size_t i = 0; i < block.material.size(); ++i) {
    if (distances[i] <= 0 && (limits.empty() || limits[i] >= 0)) {
      block.material[i] = (block.material[i] & kCeilingBit) | material_;
    }
  }
}

Range Brush::bound(const BoxQ& box, const Range& density, float baseDensity) const {
  if (operation_ == Operation::paint) {
    return density;
  }
  // Each operation is monotone in both its inputs, rounding included, so this needs no margin.
  const Range distance =
      closesSurface() ? shape_.bound(box).mapped(closedDistance) : shape_.bound(box);
  return withOperation([&](auto operation) {
    return applied<operation.value>(density, distance, fadedAt(), baseDensity);
  });
}

}  // namespace VoxelForgeCore::detail
