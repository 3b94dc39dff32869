#include <algorithm>

#include "audit/bounds_check.h"
#include "plan/island_manifest.h"
#include "plan/island_model.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr int kBoxesPerPart = 48;
constexpr double kThinPadRatio = 0.3;

/// Adds boxes in and around a feature's bounds, and slabs that just miss each of its faces.
void addBoxesNear(const BoxQ& bounds, Random& random, std::vector<BoxQ>& boxes) {
  for (int index = 0; index < kBoxesPerPart; ++index) {
    boxes.push_back(randomBoxAround(randomPointIn(bounds.grown(16 * kVoxelQ), random), random));
    BoxQ slab = randomBoxAround(randomPointIn(bounds, random), random);
    const int axis = index % 3;
    const bool isAbove = index % 6 < 3;
    slab.low[axis] = isAbove ? bounds.high[axis] + 1 : bounds.low[axis] - kVoxelQ;
    slab.high[axis] = isAbove ? bounds.high[axis] + kVoxelQ : bounds.low[axis] - 1;
    boxes.push_back(slab);
  }
}

/// Adds small boxes all around an island's root, wherever its bounds claim that it is.
void addBoxesOnRoot(const FloatingIslandV1& island, Random& random, std::vector<BoxQ>& boxes) {
  const BoxQ root{{island.x - island.radius, island.y - island.radius, island.bottomZ},
                  {island.x + island.radius, island.y + island.radius, island.topZ}};
  for (int index = 0; index < 4 * kBoxesPerPart; ++index) {
    boxes.push_back(BoxQ::at(randomPointIn(root, random)).grown(kVoxelQ));
  }
}

auto intervalsOf(const FloatingIslandFieldV1& field) {
  return [&field](const BoxQ& box) {
    return field.interval(box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z);
  };
}

/// Whether the field is rock all the way down an island's middle, less what roughness may take.
bool holdsRoot(const FloatingIslandFieldV1& field, const FloatingIslandV1& island) {
  const double wear = toVoxels(field.manifest().recipe.roughnessSubvoxels) / kUndersideScale + 1;
  std::vector<Vec3d> column{toVoxels({island.x, island.y, island.topZ - kVoxelQ})};
  while (column.back().z - 1 > toVoxels(island.bottomZ) + wear) {
    column.push_back(column.back() - Vec3d{0, 0, 1});
  }
  return std::ranges::max(IslandModel::of(field).densitiesAt(column)) < 0;
}

std::vector<ThicknessAudit::Feature> measureIslands(const FloatingIslandFieldV1& field,
                                                    double minimum) {
  std::vector<ThicknessAudit::Feature> islands;
  for (const FloatingIslandV1& island : field.manifest().islands) {
    const double ratio = (island.topZ - island.bottomZ) / (2.0 * island.radius);
    islands.push_back({island.id, ratio, ratio >= minimum && holdsRoot(field, island)});
  }
  return islands;
}

}  // namespace

BoundsAudit AuditFloatingIslandBounds(const FloatingIslandFieldV1& field, std::uint64_t seed) {
  Random random(seed);
  std::vector<BoxQ> boxes;
  FloatingIslandManifestV1 shrunken = field.manifest();
  for (FloatingIslandV1& island : shrunken.islands) {
    addBoxesNear(toBoxQ(island.bounds), random, boxes);
    addBoxesOnRoot(island, random, boxes);
    island.bounds.low.z = (island.topZ + island.bottomZ) / 2;
    // A point of the root's tip, which the shrunken bounds leave out.
    boxes.push_back(BoxQ::at({island.x, island.y, island.bottomZ}));
  }
  for (FloatingIslandConnectorV1& connector : shrunken.connectors) {
    addBoxesNear(toBoxQ(connector.bounds), random, boxes);
    connector.bounds.low.z = connector.bounds.high.z;
  }
  const FloatingIslandFieldV1 control(shrunken);
  const auto density = [&](const Vec3i& at) { return field.densitySubvoxels(at.x, at.y, at.z); };
  return checkBounds(boxes, {density, intervalsOf(field), intervalsOf(control)}, random);
}

ThicknessAudit AuditFloatingIslandThickness(const FloatingIslandFieldV1& field,
                                            double minimumDepthToDiameter) {
  const double padRatio = greater(lesser(kThinPadRatio, minimumDepthToDiameter / 2), 0);
  FloatingIslandManifestV1 pads = field.manifest();
  for (FloatingIslandV1& island : pads.islands) {
    island.bottomZ = island.topZ - static_cast<std::int32_t>(2 * padRatio * island.radius);
  }
  const auto control = measureIslands(FloatingIslandFieldV1(pads), minimumDepthToDiameter);
  return {measureIslands(field, minimumDepthToDiameter),
          std::ranges::none_of(control, &ThicknessAudit::Feature::passed)};
}

RouteAudit AuditFloatingIslandRoute(const FloatingIslandFieldV1& field) {
  return auditRoute(routeOf(field.manifest()),
                    [&](auto positions) { return IslandModel::of(field).densitiesAt(positions); });
}

}  // namespace VoxelForgeCore
