#include <algorithm>

#include "VoxelForgeCore/world.h"
#include "audit/bounds_check.h"
#include "plan/heightfield_model.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;
using Type = AssemblyFeature::Type;

constexpr int kBoxesPerTarget = 100;
constexpr int kBoxesPerFeature = 40;

HeightfieldSample sampleAt(const Heightfield2D& field, const Vec3i& positionQ) {
  return field.point(positionQ.x, positionQ.y, positionQ.z);
}

/// Boxes that are most likely to catch a wrong bound.
std::vector<BoxQ> auditedBoxes(const Heightfield2D& field, Random& random) {
  const AssemblyStratum& stratum = field.stratum();
  const std::int32_t reachQ = 4 * field.manifest().recipe.biomeMap.cellSizeQ;
  const BoxQ nearOrigin{{-reachQ, -reachQ, stratum.bottomQ}, {reachQ, reachQ, stratum.topQ}};
  const std::int32_t farQ = (kCoordinateLimitVoxels - 256) * kVoxelQ;
  const BoxQ negative{{-farQ, -farQ, stratum.bottomQ}, {0, 0, stratum.topQ}};

  std::vector<BoxQ> boxes;
  const auto addColumn = [&](const Vec3i& positionQ) {
    const HeightfieldSample sample = sampleAt(field, positionQ);
    for (const std::int32_t zQ : {positionQ.z, sample.groundQ, sample.capQ}) {
      boxes.push_back(randomBoxAround({positionQ.x, positionQ.y, zQ}, random));
    }
  };
  for (int index = 0; index < kBoxesPerTarget; ++index) {
    addColumn(randomPointIn(nearOrigin, random));
    addColumn(randomPointIn(negative, random));
    // The most blended of several places is at a biome border, if there is any.
    std::array<Vec3i, 8> places;
    std::ranges::generate(places, [&] { return randomPointIn(nearOrigin, random); });
    addColumn(std::ranges::max(
        places, {}, [&](const Vec3i& place) { return sampleAt(field, place).blendQ16; }));
  }
  for (const PlacedFeature& feature : HeightfieldModel::of(field).features()) {
    for (int index = 0; index < kBoxesPerFeature; ++index) {
      addColumn(randomPointIn(feature.box.grown(8 * kVoxelQ), random));
    }
  }
  return boxes;
}

/// Columns across a shelf. They crowd toward its sides, where a taper is thinnest.
std::vector<Vec3i> sectionsOf(const BoxQ& box) {
  const auto along = [&](int axis) {
    std::vector<std::int32_t> coordinates{box.centre()[axis]};
    for (std::int32_t insetQ = 4; insetQ < box.size()[axis] / 2; insetQ *= 3) {
      coordinates.insert(coordinates.end(), {box.low[axis] + insetQ, box.high[axis] - insetQ});
    }
    return coordinates;
  };
  std::vector<Vec3i> sections;
  for (const std::int32_t yQ : along(1)) {
    for (const std::int32_t xQ : along(0)) {
      sections.push_back({xQ, yQ, box.centre().z});
    }
  }
  return sections;
}

/// The length, in subvoxels, of the rock that runs up or down from a solid point, to one subvoxel
/// past its last solid sample. It looks no further than `limitQ`.
std::int32_t solidRun(const Heightfield2D& field, const Vec3i& startQ, int direction,
                      std::int32_t limitQ) {
  std::int32_t solid = 0;
  std::int32_t air = limitQ;
  while (air - solid > 1) {
    const std::int32_t middle = (solid + air) / 2;
    const bool isSolid = sampleAt(field, startQ + Vec3i{0, 0, direction * middle}).densityQ < 0;
    (isSolid ? solid : air) = middle;
  }
  return air;
}

/// The thinnest section of each shelf that stands clear of the ground and the cap somewhere.
std::vector<ThicknessAudit::Feature> measureShelves(const Heightfield2D& field) {
  std::vector<ThicknessAudit::Feature> shelves;
  for (const AssemblyFeature& feature : field.stratum().features) {
    if (feature.type != Type::overhang) {
      continue;
    }
    const BoxQ box = clippedBox(feature, field.stratum());
    std::optional<std::int32_t> thinnestQ;
    for (const Vec3i& middleQ : sectionsOf(box)) {
      const HeightfieldSample sample = sampleAt(field, middleQ);
      if (sample.densityQ < 0 && sample.groundQ < middleQ.z && middleQ.z < sample.capQ) {
        const std::int32_t thicknessQ = solidRun(field, middleQ, 1, box.high.z - middleQ.z) +
                                        solidRun(field, middleQ, -1, middleQ.z - box.low.z);
        thinnestQ = lesser(thinnestQ.value_or(thicknessQ), thicknessQ);
      }
    }
    if (thinnestQ) {
      shelves.push_back(
          {feature.id, toVoxels(*thinnestQ), *thinnestQ >= kMinShelfThicknessVoxels * kVoxelQ});
    }
  }
  return shelves;
}

}  // namespace

BoundsAudit AuditHeightfieldBounds(const Heightfield2D& field, std::uint64_t seed) {
  const auto interval = [&](const BoxQ& box) {
    return field.interval(box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z);
  };
  const auto allAir = [&](const BoxQ& box) {
    DensityInterval claim = interval(box);
    claim.lowQ = greater(claim.lowQ, 0);
    return claim;
  };
  Random random(seed);
  const std::vector<BoxQ> boxes = auditedBoxes(field, random);
  const auto density = [&](const Vec3i& positionQ) { return sampleAt(field, positionQ).densityQ; };
  return checkBounds(boxes, {density, interval, allAir}, random);
}

ThicknessAudit AuditHeightfieldShelfThickness(const Heightfield2D& field) {
  WorldAssemblyManifest tapered = field.manifest();
  tapered.evaluatorVersion = lesser(tapered.evaluatorVersion, kSupportEvaluator - 1);
  const auto control =
      measureShelves(Heightfield2D(tapered, HeightfieldModel::of(field).stratumIndex()));
  return {measureShelves(field), !std::ranges::all_of(control, &ThicknessAudit::Feature::passed)};
}

RouteAudit AuditHeightfieldRoute(const Heightfield2D& field) {
  return auditRoute(routeOf(field.manifest(), field.stratum()), [&](auto positions) {
    return HeightfieldModel::of(field).densitiesAt(positions);
  });
}

RouteAudit AuditHeightfieldRoute(const Heightfield2D& field, const WorldView& composed) {
  return auditRoute(routeOf(field.manifest(), field.stratum()), composed);
}

}  // namespace VoxelForgeCore
