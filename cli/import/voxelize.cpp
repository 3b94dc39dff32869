#include "cli/import/voxelize.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>

#include "cli/arguments/command.h"
#include "cli/import/nearest_points.h"
#include "cli/import/ray_votes.h"

namespace voxelforge::cli {
namespace {

using VoxelForgeCore::kMaxStampSamples;
using VoxelForgeCore::kMaxStampSide;

/// A sample this near a face is on it, and so is rock. That joins parts which only touch.
constexpr float kOnSurfaceVoxels = 1.0f / 256;

void checkModelSize(const glm::dvec3& size, const glm::dvec3& counts) {
  const auto describe = [](const glm::dvec3& lengths) {
    return fmt::format("{:.4g} x {:.4g} x {:.4g}", lengths.x, lengths.y, lengths.z);
  };
  const std::string found =
      fmt::format("it measures {} m, or {} voxels",
                  describe(size * (VoxelForgeCore::kCentimetresPerVoxel / 100.0)), describe(size));
  if (!(counts.x * counts.y * counts.z <= kMaxStampSamples) ||
      std::max({counts.x, counts.y, counts.z}) > kMaxStampSide) {
    throw Failure(
        fmt::format("{}, and a stamp holds {} with at most {} a side: if it is in "
                    "centimetres, give --scale 0.01, and otherwise split it",
                    found, kMaxStampSamples, kMaxStampSide));
  }
  if (std::max({size.x, size.y, size.z}) < 2) {
    throw Failure(found + ", which is too small to show: give a larger --scale");
  }
}

/// A face between two parts lies inside the solid, so the nearest face may understate the depth of
/// a sample in rock. The depth is therefore also estimated from the neighbouring samples of air,
/// whose nearest points lie on the true surface.
float depthAt(const glm::ivec3& sample, const SampleGrid& grid,
              std::span<const NearestPoint> nearest, const std::vector<bool>& isRock) {
  const SampleGrid around{{3, 3, 3}};
  std::optional<float> seen;
  for (std::size_t step = 0; step < around.size(); ++step) {
    const glm::ivec3 offset = around.sampleAt(step) - 1;
    const std::size_t index = grid.indexOf(sample + offset);
    if (const NearestPoint& point = nearest[index]; !isRock[index]) {
      const float belowPlane =
          point.distance < kBandVoxels
              ? -glm::dot(glm::vec3(offset) + point.offset, point.offset) / point.distance
              : kBandVoxels;
      seen = std::min(seen.value_or(belowPlane), belowPlane);
    }
  }
  return std::max(nearest[grid.indexOf(sample)].distance, seen.value_or(1));
}

std::vector<bool> findRock(std::span<const std::uint8_t> votes,
                           std::span<const NearestPoint> nearest) {
  std::vector<bool> isRock(votes.size());
  std::size_t enclosedCount = 0;
  std::size_t tiedCount = 0;
  for (std::size_t index = 0; index < votes.size(); ++index) {
    const bool isEnclosed = 2 * votes[index] > kRayCount;
    enclosedCount += isEnclosed ? 1 : 0;
    tiedCount += 2 * votes[index] == kRayCount ? 1 : 0;
    isRock[index] = isEnclosed || nearest[index].distance < kOnSurfaceVoxels;
  }
  if (enclosedCount <= 4 * tiedCount) {
    throw Failure(
        "it is too open or too thin to tell its inside from its outside: close its holes, "
        "and make its walls at least 25 cm thick");
  }
  return isRock;
}

}  // namespace

VoxelForgeCore::Stamp voxelize(std::vector<ModelTriangle> triangles,
                               std::span<const std::uint8_t> materialIds) {
  if (triangles.empty()) {
    throw Failure("it has no faces");
  }
  glm::dvec3 low = triangles.front().corners[0];
  glm::dvec3 high = low;
  for (const ModelTriangle& triangle : triangles) {
    for (const glm::dvec3& corner : triangle.corners) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  const glm::dvec3 anchor{(low.x + high.x) / 2, (low.y + high.y) / 2, low.z};
  const glm::dvec3 first =
      glm::floor(low - anchor + double{kOnSurfaceVoxels}) - double{kBandVoxels};
  const glm::dvec3 counts =
      glm::ceil(high - anchor - double{kOnSurfaceVoxels}) + double{kBandVoxels} - first + 1.0;
  checkModelSize(high - low, counts);
  for (ModelTriangle& triangle : triangles) {
    for (glm::dvec3& corner : triangle.corners) {
      corner = corner - anchor - first;
    }
  }

  const SampleGrid grid{counts};
  const std::vector<NearestPoint> nearest = findNearestPoints(triangles, grid);
  const std::vector<bool> isRock = findRock(countInsideVotes(triangles, grid), nearest);
  std::vector<float> distances(grid.size());
  std::vector<std::uint8_t> materials(grid.size(), materialIds.front());
  for (std::size_t index = 0; index < grid.size(); ++index) {
    const NearestPoint& point = nearest[index];
    if (point.distance < kBandVoxels) {
      distances[index] =
          isRock[index] ? -depthAt(grid.sampleAt(index), grid, nearest, isRock) : point.distance;
      materials[index] = materialIds[point.material];
    } else {
      distances[index] = isRock[index] ? -kBandVoxels : kBandVoxels;
      // Deep rock takes the material of the last face that its row crossed.
      materials[index] = isRock[index] ? materials[index - 1] : materials[index];
    }
  }
  std::string error;
  return valueOrFail(
      VoxelForgeCore::Stamp::fromDistances(
          {static_cast<int>(first.x), static_cast<int>(first.y), static_cast<int>(first.z)},
          {grid.counts.x, grid.counts.y, grid.counts.z}, distances, materials, error),
      "split it", error);
}

}  // namespace voxelforge::cli
