#include "cli/import/ray_votes.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace voxelforge::cli {
namespace {

/// A triangle in the axes of one family of rays: z runs along them.
using RayCorners = std::array<glm::dvec3, 3>;

/// Calls `cross(x, y, z, sign)` for each ray at a whole x and y that passes through the triangle.
/// Both triangles at an edge compute the same numbers for it, so no ray slips between them.
template <typename Cross>
void rasterize(const RayCorners& corners, const Cross& cross) {
  const auto [lowest, highest] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  for (auto y = static_cast<int>(std::ceil(lowest)); y < highest; ++y) {
    // Where the row meets the edge that runs down, and the one that runs up.
    std::array<glm::dvec3, 2> ends{};
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const bool rises = corners[corner].y < corners[(corner + 1) % 3].y;
      const glm::dvec3& lower = corners[rises ? corner : (corner + 1) % 3];
      const glm::dvec3& upper = corners[rises ? (corner + 1) % 3 : corner];
      if (lower.y <= y && y < upper.y) {
        ends[rises ? 1 : 0] = lower + (upper - lower) * ((y - lower.y) / (upper.y - lower.y));
      }
    }
    const auto& [down, up] = ends;
    for (auto x = static_cast<int>(std::ceil(std::min(down.x, up.x))); x < std::max(down.x, up.x);
         ++x) {
      cross(x, y, glm::mix(down.z, up.z, (x - down.x) / (up.x - down.x)), down.x < up.x ? 1 : -1);
    }
  }
}

void voteAlong(int axis, std::span<const ModelTriangle> triangles, const SampleGrid& grid,
               std::vector<std::uint8_t>& votes) {
  const int across = (axis + 1) % 3;
  const int along = (axis + 2) % 3;
  const auto indexOf = [&](int x, int y, int z) {
    glm::ivec3 sample;
    sample[across] = x;
    sample[along] = y;
    sample[axis] = z;
    return grid.indexOf(sample);
  };
  // The change in the winding number between each sample and the one before it.
  std::vector<int> steps(grid.size());
  for (const ModelTriangle& triangle : triangles) {
    RayCorners corners{};
    std::ranges::transform(triangle.corners, corners.begin(), [&](const glm::dvec3& corner) {
      return glm::dvec3(corner[across], corner[along], corner[axis]);
    });
    rasterize(corners, [&](int x, int y, double z, int sign) {
      steps[indexOf(x, y, static_cast<int>(std::ceil(z)))] += sign;
    });
  }
  for (int y = 0; y < grid.counts[along]; ++y) {
    for (int x = 0; x < grid.counts[across]; ++x) {
      int ahead = 0;
      for (int z = 0; z < grid.counts[axis]; ++z) {
        ahead += steps[indexOf(x, y, z)];
      }
      int behind = 0;
      for (int z = 0; z < grid.counts[axis]; ++z) {
        const std::size_t index = indexOf(x, y, z);
        behind += steps[index];
        ahead -= steps[index];
        votes[index] += (behind != 0 ? 1 : 0) + (ahead != 0 ? 1 : 0);
      }
    }
  }
}

}  // namespace

std::vector<std::uint8_t> countInsideVotes(std::span<const ModelTriangle> triangles,
                                           const SampleGrid& grid) {
  std::vector<std::uint8_t> votes(grid.size());
  for (int axis = 0; axis < 3; ++axis) {
    voteAlong(axis, triangles, grid, votes);
  }
  return votes;
}

}  // namespace voxelforge::cli
