#include "edit/brush.h"

#include <type_traits>

namespace VoxelForgeCore::detail {
namespace {

using Operation = EditBrush::Operation;

/// The result is the brush's true shape only if `isPlainShape` holds for the brush.
Shape brushShape(const EditBrush& brush) {
  if (brush.shape == EditBrush::Shape::roundedBox) {
    return Shape::roundedBox(brush.a, brush.b, brush.radius);
  }
  return Shape::capsule(brush.a, brush.shape == EditBrush::Shape::capsule ? brush.b : brush.a,
                        brush.radius);
}

bool isSculpting(Operation operation) { return hasTrait(operation, OperationTraits::kSculpts); }

float fadedDistance(Operation operation, bool isSphere, float falloff) {
  if (operation == Operation::heal) {
    return kHealSkirtVoxels;
  }
  return operation == Operation::densityOffset && !isSphere ? greater(falloff, kVoxelsPerQ) : 0;
}

/// A box outside which the distance is more than `distance`.
BoxQ solidReach(const Solid& solid, float distance) {
  const auto [low, high] = solid.extent();
  return BoxQ{toQ(solid.origin() + low), toQ(solid.origin() + high)}.grown(
      toQ(distance + 2 * kOverlapVoxels));
}

/// The numbers of an operation on densities, which a loop takes by value.
struct Stroke {
  template <Operation kOperation, typename T>
  T applied(const T& density, const T& distance) const {
    if constexpr (kOperation == Operation::carve) {
      return lesser(greater(density, distance * (-baseDensity / 2)), baseDensity);
    } else if constexpr (kOperation == Operation::addRock) {
      return greater(lesser(density, distance * (baseDensity / 2)), -baseDensity);
    } else {
      const T weight = smoothStep((fadedAt - distance) * (1 / greater(falloff, kVoxelsPerQ)));
      return clampTo(density - weight * strength, -baseDensity, baseDensity);
    }
  }

  float strength;
  float falloff;
  float fadedAt;
  float baseDensity;
};

}  // namespace

Brush::Brush(const EditBrush& brush, std::shared_ptr<const StampGrid> grid)
    : shape_(brushShape(brush)),
      reach_(reachOf(brush)),
      strength_(brush.strength),
      falloff_(brush.falloff),
      operation_(brush.operation),
      isSphere_(brush.shape == EditBrush::Shape::sphere),
      placesMaterial_(VoxelForgeCore::placesMaterial(brush) || isHeal()),
      material_(brush.material),
      version_(brush.version) {
  if (hasDetails(brush) || !isPlainShape(brush) || isSculpting(operation_)) {
    Details details{brush};
    if (!isPlainShape(brush)) {
      details.solid.emplace(brush);
    }
    if (isSculpting(operation_)) {
      details.sculpting.emplace(brush, std::move(grid));
    }
    for (const std::uint8_t material : brush.spare) {
      details.isSpared[material] = true;
    }
    details_ = std::make_shared<const Details>(std::move(details));
  }
}

BoxQ Brush::reachOf(const EditBrush& brush) {
  const bool isSphere = brush.shape == EditBrush::Shape::sphere;
  const float distance = isHard(brush.operation)
                             ? kHardEdgeVoxels
                             : fadedDistance(brush.operation, isSphere, brush.falloff);
  return isPlainShape(brush) ? brushShape(brush).reach(distance)
                             : solidReach(Solid(brush), distance);
}

EditBrush Brush::description() const {
  if (details_) {
    return details_->description;
  }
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

float Brush::fadedAt() const { return fadedDistance(operation_, isSphere_, falloff_); }

bool Brush::closesSurface() const { return operation_ == Operation::addRock && version_ > 1; }

std::span<const float> Brush::limitsIn(const Block& block) const {
  return version_ > 1 ? block.digLimit : block.guard;
}

Range Brush::distanceBound(const BoxQ& box) const {
  return solid() != nullptr ? solid()->bound(box) : shape_.bound(box);
}

BoxQ Brush::signReach() const {
  const BoxQ box = solid() != nullptr ? solidReach(*solid(), fadedAt()) : shape_.reach(fadedAt());
  return sculpting() != nullptr ? sculpting()->narrowed(box) : box;
}

bool Brush::mayChangeSigns(const BoxQ& box) const {
  return operation_ != Operation::paint && !isScatterEdit(operation_) && reach_.meets(box) &&
         distanceBound(box).low <= fadedAt();
}

bool Brush::heals(const BoxQ& box) const {
  return isHeal() && reach_.contains(box) && distanceBound(box).high <= 0;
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

void Brush::apply(const Block& block, float baseDensity, const GeneratedSamples& generated) const {
  if (isScatterEdit(operation_)) {
    return;
  }
  const Arena::Scope scope(block.arena());
  const std::span<float> distances = solid() != nullptr
                                         ? solid()->distances(block.points, block.arena())
                                         : shape_.distances(block.points, block.arena());
  if (isHeal()) {
    applyHeal(block, generated, distances, baseDensity);
    return;
  }
  if (operation_ == Operation::paint) {
    for (std::size_t i = 0; i < block.material.size(); ++i) {
      if (distances[i] <= 0 && mayPaint(block, i)) {
        block.material[i] = (block.material[i] & kCeilingBit) | material_;
      }
    }
    return;
  }
  const std::span<float> densities = block.density;
  const std::span<const float> limits = limitsIn(block);
  const bool places = placesMaterial_ && !block.material.empty();
  const std::span<const float> before =
      block.arena().copy(densities.first(places || spares() || !limits.empty() ? block.size() : 0));
  setDensities(block, distances, baseDensity);
  // What an older brush has dug past the limit stays dug.
  forEach(limits.size(), [=](std::size_t i) {
    densities[i] = lesser(densities[i], greater(before[i], limits[i]));
  });
  // The air beside spared rock keeps its density too, or the surface between them would move.
  for (std::size_t i = 0, count = spares() ? block.size() : 0; i < count; ++i) {
    densities[i] = isSpared(block.material[i]) ? lesser(densities[i], before[i]) : densities[i];
  }
  if (places) {
    setMaterials(block, distances, before);
  }
}

void Brush::setDensities(const Block& block, std::span<float> distances, float baseDensity) const {
  if (sculpting() != nullptr) {
    sculpting()->apply(block, distances, baseDensity);
    return;
  }
  forEach(closesSurface() ? distances.size() : 0,
          [distances](std::size_t i) { distances[i] = closedDistance(distances[i]); });
  const Stroke stroke{strength_, falloff_, fadedAt(), baseDensity};
  withOperation([&](auto operation) {
    forEach(block.size(), [=, densities = block.density](std::size_t i) {
      densities[i] = stroke.applied<operation.value>(densities[i], distances[i]) + 0.0f;
    });
  });
}

void Brush::setMaterials(const Block& block, std::span<const float> distances,
                         std::span<const float> before) const {
  const std::span<const float> densities = block.density;
  if (sculpting() == nullptr) {
    forEach(block.size(), [=, materials = block.material, own = material_](std::size_t i) {
      materials[i] = before[i] >= 0 && densities[i] < 0 ? own : materials[i];
    });
    return;
  }
  const Points& points = block.points;
  const bool repaints = sculpting()->replacesRock();
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (densities[i] < 0 &&
        (before[i] >= 0 || (repaints && distances[i] <= 0 && mayPaint(block, i)))) {
      block.material[i] = sculpting()->materialAt({points.x[i], points.y[i], points.z[i]});
    }
  }
}

bool Brush::isSpared(std::int32_t material) const {
  return details_ && details_->isSpared[material & ~kCeilingBit];
}

bool Brush::mayPaint(const Block& block, std::size_t index) const {
  const std::span<const float> limits = limitsIn(block);
  return (limits.empty() || limits[index] >= 0) && !isSpared(block.material[index]);
}

Range Brush::bound(const BoxQ& box, const Range& density, const Range& generated,
                   float baseDensity) const {
  if (isHeal()) {
    return boundHeal(density, generated, distanceBound(box), baseDensity);
  }
  if (operation_ == Operation::paint || isScatterEdit(operation_)) {
    return density;
  }
  // Each operation is monotone in both its inputs, rounding included, so this needs no margin.
  const Range distance =
      closesSurface() ? distanceBound(box).mapped(closedDistance) : distanceBound(box);
  const Stroke stroke{strength_, falloff_, fadedAt(), baseDensity};
  const Range result = sculpting() != nullptr
                           ? sculpting()->bound(box, density, distance, baseDensity)
                           : withOperation([&](auto operation) {
                               return stroke.applied<operation.value>(density, distance);
                             });
  return spares() ? Range{lesser(result.low, density.low), result.high} : result;
}

}  // namespace VoxelForgeCore::detail
