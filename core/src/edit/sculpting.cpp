#include "edit/sculpting.h"

#include <algorithm>

#include "edit/solid.h"
#include "json/reader.h"

namespace VoxelForgeCore::detail {
namespace {

/// `dug` and `filled` are the densities that a carve and a fill of the shape would ask for.
template <typename T>
T confined(EditBrush::Direction direction, const T& density, const T& target, const T& dug,
           const T& filled) {
  const T lowest = direction == EditBrush::Direction::down ? density : lesser(density, filled);
  const T highest = direction == EditBrush::Direction::up ? density : greater(density, dug);
  return lesser(greater(target, lowest), highest);
}

/// A stamp's edge values apply to everything beyond it. Unless they are zero, the change would go
/// on outside the box in which yields are counted.
bool isZeroAtEdge(const StampGrid& grid) {
  const auto [width, depth, height] = grid.counts;
  for (int row = 0; row < depth * height; ++row) {
    const bool isOnFace = row % depth % (depth - 1) == 0 || row / depth % (height - 1) == 0;
    for (int x = 0; x < width; x += isOnFace ? 1 : width - 1) {
      if (grid.densities[x + width * row] != 0) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

StampGrid unpackChange(const EditBrush& brush) {
  StampGrid grid = StampGrid::unpack(brush.stamp);
  if (brush.operation != EditBrush::Operation::collapse) {
    return isZeroAtEdge(grid) ? std::move(grid)
                              : throw InputError("", "it is not the stamp of a smooth or an erode");
  }
  if (!isZeroAtEdge(grid) || std::ranges::min(grid.densities) < 0) {
    throw InputError("", "it is not the stamp of a collapse");
  }
  return grid;
}

int readMarginOf(const EditBrush& brush) {
  using enum EditBrush::Operation;
  // Whether an instance shows depends on the space over it, and on the slope beside it.
  constexpr int kInstanceMarginVoxels = 20;
  if (brush.operation == harvest || brush.operation == plant) {
    return kInstanceMarginVoxels;
  }
  // An erode looks one sample further for each half voxel that it goes.
  return brush.operation == erode ? 1 + static_cast<int>(std::ceil(2 * std::abs(brush.distance)))
                                  : (brush.operation == smooth ? 3 : 0);
}

Vec3i reliefAnchor(const EditBrush& brush) {
  const Vec3i aQ = toQ(brush.a);
  return {floorDivide(aQ.x, kVoxelQ), floorDivide(aQ.y, kVoxelQ), floorDivide(aQ.z, kVoxelQ)};
}

Sculpting::Sculpting(const EditBrush& brush, std::shared_ptr<const StampGrid> grid)
    : operation_(brush.operation),
      direction_(brush.direction),
      anchorQ_(reliefAnchor(brush) * kVoxelQ),
      rotation_(brush.rotation),
      grid_(std::move(grid)),
      material_(brush.material) {
  if (operation_ == EditBrush::Operation::flatten) {
    anchorQ_ = toQ(brush.plane.point);
    normal_ = brush.plane.normal * (1 / length(brush.plane.normal));
  } else if (operation_ == EditBrush::Operation::paste) {
    anchorQ_ = toQ(brush.a);
  }
  for (const std::uint8_t material : brush.substitute) {
    isSubstituted_[material] = true;
  }
}

Vec3i Sculpting::inStamp(const Vec3i& positionQ) const {
  return operation_ == EditBrush::Operation::paste
             ? toQ(rotation_.toLocal(toVoxels(positionQ - anchorQ_)))
             : positionQ - anchorQ_;
}

float Sculpting::heightAbovePlane(const Vec3i& positionQ) const {
  return static_cast<float>(dot(toVoxels(positionQ) - toVoxels(anchorQ_), normal_));
}

std::span<float> Sculpting::targetsIn(const Block& block, std::span<float> distances,
                                      float baseDensity) const {
  const Points& points = block.points;
  Arena& arena = block.arena();
  const auto positionQ = [&](std::size_t i) {
    return Vec3i{points.x[i], points.y[i], points.z[i]};
  };
  if (operation_ == EditBrush::Operation::flatten) {
    const std::span<float> targets = arena.array<float>(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      targets[i] = closedDistance(heightAbovePlane(positionQ(i))) * (baseDensity / kHardEdgeVoxels);
    }
    return targets;
  }
  if (operation_ != EditBrush::Operation::paste) {
    const std::span<float> targets =
        grid_->densitiesAt({points.x, points.y, points.z}, anchorQ_, arena);
    // A rollback can put rock beside a piece. That rock stays solid at whole voxels, which meshes
    // sample. Elsewhere a collapse must clear whatever it can, or slivers of the piece would stay.
    const bool collapses = operation_ == EditBrush::Operation::collapse;
    forEach(block.size(), [=, densities = block.density, x = points.x, y = points.y,
                           z = points.z](std::size_t i) {
      const bool staysRock = collapses && densities[i] < 0 && targets[i] <= 1 &&
                             ((x[i] | y[i] | z[i]) & (kVoxelQ - 1)) == 0;
      const float changed = densities[i] + targets[i] * baseDensity;
      targets[i] = staysRock ? lesser(changed, densities[i] / 8) : changed;
    });
    return targets;
  }
  const std::array local{arena.array<std::int32_t>(block.size()),
                         arena.array<std::int32_t>(block.size()),
                         arena.array<std::int32_t>(block.size())};
  const BoxQ box = grid_->box();
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Vec3i localQ = distances[i] < kHardEdgeVoxels ? inStamp(positionQ(i)) : Vec3i{};
    local[0][i] = localQ.x;
    local[1][i] = localQ.y;
    local[2][i] = localQ.z;
    distances[i] =
        greater(distances[i], distanceOutside(localQ, box) - static_cast<float>(kOverlapVoxels));
  }
  const std::span<float> targets = grid_->densitiesAt({local[0], local[1], local[2]}, {}, arena);
  forEach(block.size(), [=](std::size_t i) { targets[i] *= baseDensity; });
  return targets;
}

void Sculpting::apply(const Block& block, std::span<float> distances, float baseDensity) const {
  if (operation_ != EditBrush::Operation::flatten && !grid_) {
    return;
  }
  const std::span<const float> targets = targetsIn(block, distances, baseDensity);
  const float slope = baseDensity / kHardEdgeVoxels;
  forEach(block.size(), [=, direction = direction_, densities = block.density](std::size_t i) {
    const float moved = confined(direction, densities[i], targets[i], distances[i] * -slope,
                                 closedDistance(distances[i]) * slope);
    densities[i] = clampTo(moved, -baseDensity, baseDensity) + 0.0f;
  });
}

Range Sculpting::bound(const BoxQ& box, const Range& density, Range distance,
                       float baseDensity) const {
  const float slope = baseDensity / kHardEdgeVoxels;
  Range target = density;
  if (operation_ == EditBrush::Operation::flatten) {
    const auto spread = static_cast<float>(dot(magnitudes(normal_), toVoxels(box.size())) / 2);
    const float middle = heightAbovePlane(box.centre());
    target = Range::of(middle).padded(spread + (std::abs(middle) + spread + 16) / 1024) * slope;
  } else if (grid_ && operation_ == EditBrush::Operation::paste) {
    target = grid_->range * baseDensity;
    distance.high = greater(distance.high, kHardEdgeVoxels);
  } else if (grid_) {
    target = density + grid_->range * baseDensity;
  }
  const Range moved = confined(direction_, density, target, distance * -slope,
                               distance.mapped(closedDistance) * slope);
  return clampTo(moved, -baseDensity, baseDensity);
}

BoxQ Sculpting::narrowed(const BoxQ& box) const {
  if (!grid_ || operation_ == EditBrush::Operation::paste) {
    return box;
  }
  const auto [low, high] = grid_->box();
  const BoxQ stamp{anchorQ_ + low, anchorQ_ + high};
  return box.meets(stamp) ? box.within(stamp) : BoxQ::at(box.low);
}

std::uint8_t Sculpting::materialAt(const Vec3i& positionQ) const {
  const std::uint8_t material = grid_ ? grid_->materialAt(inStamp(positionQ)) : material_;
  return isSubstituted_[material] ? material_ : material;
}

bool Sculpting::replacesRock() const {
  return grid_ && operation_ == EditBrush::Operation::paste &&
         direction_ == EditBrush::Direction::both;
}

}  // namespace VoxelForgeCore::detail
