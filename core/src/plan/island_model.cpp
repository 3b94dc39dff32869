#include "plan/island_model.h"

#include <algorithm>

#include "math/hash.h"
#include "math/trigonometry.h"
#include "plan/island_manifest.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr float kIslandBoundMargin = 1.0f / 64;

/// Lowers `nearest` to one shape's density.
template <typename Shape>
void addShape(const Shape& shape, const Points& points, std::span<const float> contour,
              std::span<const float> detail, const IslandModel::Samples& nearest, Arena& arena) {
  const Arena::Scope scope(arena);
  const Points columns = points.columns();
  const std::span<float> sides = arena.array<float>(columns.size());
  const std::span<float> tops = arena.array<float>(columns.size());
  const std::span<float> bottoms = arena.array<float>(columns.size());
  forEach(columns.size(), [=](std::size_t i) {
    const ShapeColumn<float> column =
        shape.column(offsetVoxels(columns.x[i], shape.originQ.x),
                     offsetVoxels(columns.y[i], shape.originQ.y), contour[i]);
    sides[i] = column.side;
    tops[i] = column.top;
    bottoms[i] = column.bottom;
  });
  forEachInColumns(points, [=, zQ = points.z, topQ = shape.originQ.z, roughness = shape.roughness](
                               std::size_t i, std::size_t column) {
    const float z = offsetVoxels(zQ[i], topQ);
    const float density = shapeDensity<float>({sides[column], tops[column], bottoms[column]}, z,
                                              detail[i] * roughness);
    const float depth = tops[column] - z;
    const float before = nearest.depths[i];
    nearest.depths[i] = density < nearest.densities[i] ? depth : before;
    nearest.densities[i] = lesser(nearest.densities[i], density);
  });
}

}  // namespace

IslandModel::IslandModel(FloatingIslandManifestV1 manifest)
    : manifest_(std::move(manifest)),
      contour_(Noise::planar(hashWords(manifest_.recipe.seed, 0, 0),
                             1.2 / toVoxels(manifest_.recipe.maxRadiusSubvoxels), 3)),
      detail_(hashWords(manifest_.recipe.seed, 0, 1), {0.07, 2, NoiseType::fbm, 0.6}),
      bandShare_(manifest_.recipe.geometryVersion >= kRootedGeometry ? 0.2f : 0) {
  for (const FloatingIslandV1& island : manifest_.islands) {
    islands_.emplace_back(manifest_.recipe, island);
  }
  for (const FloatingIslandConnectorV1& connector : manifest_.connectors) {
    connectors_.push_back(shapeOf(connector, manifest_));
  }
}

template <typename T>
T IslandModel::merged(const T& islands, const T& connectors) const {
  const float blend = floatVoxels(manifest_.recipe.blendSubvoxels);
  return clampTo(smoothLesser(islands, connectors, blend), -kIslandDensityLimit,
                 kIslandDensityLimit);
}

std::span<const float> IslandModel::detailAt(const Points& points, Arena& arena) const {
  const std::span<float> detail = detail_.sample(points, arena);
  forEach(points.size(), [=, share = bandShare_](std::size_t i) {
    const float tilted = floatVoxels(points.z[i]) + 0.35f * floatVoxels(points.x[i]) +
                         0.2f * floatVoxels(points.y[i]);
    detail[i] = mix(detail[i], sineOfTurns(tilted * (1.0f / 9) + 0.6f * detail[i]), share);
  });
  return detail;
}

IslandModel::Samples IslandModel::evaluate(const Points& points, bool culling, Arena& arena) const {
  // Starting from the reach is what makes a shape beyond it change nothing.
  const float reach = shapeReach(manifest_.recipe);
  const Samples islands{arena.filled(points.size(), reach), arena.filled(points.size(), 0.0f)};
  const Samples connectors{arena.filled(points.size(), reach), arena.filled(points.size(), 0.0f)};
  const std::span<const float> contour = contour_.sample(points.columns(), arena);
  const std::span<const float> detail = detailAt(points, arena);
  const auto addAll = [&](const auto& shapes, const Samples& nearest) {
    for (const auto& shape : shapes) {
      if (!culling || shape.bounds.meets(points.box)) {
        addShape(shape, points, contour, detail, nearest, arena);
      }
    }
  };
  addAll(islands_, islands);
  addAll(connectors_, connectors);
  forEach(points.size(), [=, this](std::size_t i) {
    const float islandDepth = islands.depths[i];
    const float connectorDepth = connectors.depths[i];
    islands.depths[i] =
        connectors.densities[i] < islands.densities[i] ? connectorDepth : islandDepth;
    islands.densities[i] = merged(islands.densities[i], connectors.densities[i]);
  });
  return islands;
}

Range IslandModel::bound(const BoxQ& box) const {
  const auto nearestOf = [&](const auto& shapes) {
    Range nearest = Range::of(shapeReach(manifest_.recipe));
    for (const auto& shape : shapes) {
      if (shape.bounds.meets(box)) {
        const ShapeColumn<Range> column =
            shape.column(offsetRange(box, 0, shape.originQ.x), offsetRange(box, 1, shape.originQ.y),
                         contour_.bound(box));
        nearest = lesser(nearest, shapeDensity(column, offsetRange(box, 2, shape.originQ.z),
                                               Range::around(shape.roughness))
                                      .padded(kIslandBoundMargin));
      }
    }
    return nearest;
  };
  return merged(nearestOf(islands_), nearestOf(connectors_));
}

bool IslandModel::reaches(const BoxQ& box) const {
  const auto meetsBox = [&](const auto& shape) { return shape.bounds.meets(box); };
  return std::ranges::any_of(islands_, meetsBox) || std::ranges::any_of(connectors_, meetsBox);
}

float IslandModel::sealDensity(std::int32_t zQ) const {
  const FloatingIslandRecipeV1& recipe = manifest_.recipe;
  const float underRoof = offsetVoxels(recipe.topSubvoxels - recipe.boundarySealSubvoxels, zQ);
  const float overFloor = offsetVoxels(zQ, recipe.bottomSubvoxels + recipe.boundarySealSubvoxels);
  return recipe.geometryVersion >= kOpenBelowGeometry ? underRoof : lesser(underRoof, overFloor);
}

std::vector<float> IslandModel::densitiesAt(std::span<const Vec3d> positions) const {
  Arena arena;
  const Points points = toPoints(positions, arena);
  const std::span<const float> shapes = evaluate(points, /*culling=*/false, arena).densities;
  std::vector<float> densities;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    densities.push_back(
        lesser(shapes[index], greater(sealDensity(points.z[index]), -kIslandDensityLimit)));
  }
  return densities;
}

}  // namespace VoxelForgeCore::detail
