#include "load/floors.h"

#include <algorithm>

#include "field/places.h"
#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

/// Near the origin, but clear of the spine.
constexpr Vec3d kLandmarkSite{56, 32, 0};
constexpr int kFloorScanStepQ = 2 * kVoxelQ;
/// The samples of air above a floor, which are about a player's height.
constexpr std::size_t kHeadroomSamples = 4;
/// What the search for one landmark may spend, and how far apart its columns are.
constexpr double kLandmarkSamples = 131'072;
constexpr double kLandmarkSpacingVoxels = 12;

std::span<float> densitiesUpward(const Field& field, const Vec3i& bottomQ, std::int32_t stepQ,
                                 int count, Workspace& workspace) {
  const Axes column = evenAxes(bottomQ, stepQ, {1, 1, count}, workspace.arena);
  return field.evaluate(Points::onGrid(column, workspace.arena), kDensity, workspace).density;
}

bool isAir(float density) { return density >= 0; }

/// The floor with headroom that is nearest to a position, straight above or below it.
std::optional<Vec3d> floorNearest(const Field& field, const Vec3d& position, const Extent& extent) {
  Workspace workspace(true);
  const Vec3i bottomQ = toQ({position.x, position.y, extent.bottom});
  const int count = (toQ(extent.top) - bottomQ.z) / kFloorScanStepQ + 1 + int{kHeadroomSamples};
  const std::span<float> densities =
      densitiesUpward(field, bottomQ, kFloorScanStepQ, count, workspace);
  std::optional<Vec3i> rockQ;
  const auto gapTo = [&](const Vec3i& placeQ) { return std::abs(toVoxels(placeQ.z) - position.z); };
  for (std::size_t index = 0; index + kHeadroomSamples + 1 < densities.size(); ++index) {
    const Vec3i hereQ = bottomQ + Vec3i{0, 0, static_cast<int>(index) * kFloorScanStepQ};
    if (!isAir(densities[index]) &&
        std::ranges::all_of(densities.subspan(index + 1, kHeadroomSamples), isAir) &&
        (!rockQ || gapTo(hereQ) < gapTo(*rockQ))) {
      rockQ = hereQ;
    }
  }
  if (!rockQ) {
    return std::nullopt;
  }
  constexpr int kFineStepQ = kVoxelQ / 16;
  const std::span<float> fine =
      densitiesUpward(field, *rockQ, kFineStepQ, kFloorScanStepQ / kFineStepQ, workspace);
  const auto steps = static_cast<int>(std::ranges::find_if(fine, isAir) - fine.begin());
  return toVoxels(*rockQ + Vec3i{0, 0, steps * kFineStepQ});
}

/// The top of a closed world's roof is no floor of its first stratum.
Extent insideOf(const Field::Layer& layer) {
  Extent inside = layer.context.extent;
  inside.top = inside.innerTop;
  return inside;
}

}  // namespace

Vec3d findLandmark(const Field& field, std::size_t stratum) {
  const Field::Layer& layer = field.stratum(stratum);
  const Vec3d anchor = layer.anchorNear(kLandmarkSite.x, kLandmarkSite.y);
  Workspace workspace(true);
  if (isAir(densitiesUpward(field, toQ(anchor + Vec3d{0, 0, 4}), kVoxelQ, 1, workspace)[0])) {
    return anchor;
  }
  const Extent inside = insideOf(layer);
  const auto columns = static_cast<int>(kLandmarkSamples * toVoxels(kFloorScanStepQ) /
                                        greater(inside.top - inside.bottom, 256.0));
  for (int column = 0; column < columns; ++column) {
    // Each turn is the golden angle, which spreads the columns evenly.
    const double turns = column * 0.3819660112501051;
    const Vec3d offset =
        headingOfTurns(turns - std::floor(turns)) * (kLandmarkSpacingVoxels * std::sqrt(column));
    if (const std::optional<Vec3d> floor = floorNearest(field, anchor + offset, inside)) {
      return *floor;
    }
  }
  return anchor;
}

SpawnPoint placeSpawn(const SpawnSpec& spawn, const Field& field, std::size_t stratumCount) {
  const Vec3d position = positionOf(spawn.at);
  std::size_t stratum = 0;
  while (stratum + 1 < stratumCount && toQ(position.z) < field.stratum(stratum).bottomQ) {
    ++stratum;
  }
  const std::optional<Vec3d> floor =
      floorNearest(field, position, insideOf(field.stratum(stratum)));
  if (!floor) {
    throw InputError(spawn.path + ".at",
                     "its stratum has no floor with room to stand above or below this point");
  }
  return {spawn.name, *floor, spawn.yaw};
}

}  // namespace VoxelForgeCore::detail
