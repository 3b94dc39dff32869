#include "cli/import/nearest_points.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>

namespace voxelforge::cli {
namespace {

class NearestSearch {
 public:
  NearestSearch(const ModelTriangle& triangle, const SampleGrid& grid,
                std::span<NearestPoint> nearest)
      : triangle_(triangle),
        normal_(glm::cross(triangle.corners[1] - triangle.corners[0],
                           triangle.corners[2] - triangle.corners[0])),
        grid_(grid),
        nearest_(nearest) {}

  /// Halves a closed box of samples until it is one sample, or lies too far from the triangle.
  void visit(const glm::ivec3& low, const glm::ivec3& high) const {
    const glm::ivec3 size = high - low;
    const glm::dvec3 offset = offsetFrom(glm::dvec3(low + high) / 2.0);
    const double distance = glm::length(offset);
    if (distance >= kBandVoxels + glm::length(glm::dvec3(size)) / 2) {
      return;
    }
    if (low == high) {
      NearestPoint& known = nearest_[grid_.indexOf(low)];
      // Where two parts touch, their faces are equally near, and the sample belongs to the one that
      // it is behind.
      constexpr double kTie = 1e-4;
      const bool isBehind = glm::dot(offset, normal_) > 0;
      if (distance < std::min<double>(known.distance + (isBehind ? kTie : -kTie), kBandVoxels)) {
        known = {offset, static_cast<float>(distance), triangle_.material};
      }
      return;
    }
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    glm::ivec3 firstEnd = high;
    glm::ivec3 secondStart = low;
    firstEnd[axis] = low[axis] + size[axis] / 2;
    secondStart[axis] = firstEnd[axis] + 1;
    visit(low, firstEnd);
    visit(secondStart, high);
  }

 private:
  /// The offset to the triangle's nearest point. That is the position's projection onto the plane
  /// if it falls inside the triangle, and otherwise lies on an edge that faces the position.
  glm::dvec3 offsetFrom(const glm::dvec3& position) const {
    std::optional<glm::dvec3> toEdge;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const glm::dvec3 start = triangle_.corners[corner] - position;
      const glm::dvec3 edge = triangle_.corners[(corner + 1) % 3] - triangle_.corners[corner];
      if (glm::dot(glm::cross(start, edge), normal_) <= 0) {
        const double share = -glm::dot(start, edge) / std::max(glm::dot(edge, edge), 1e-30);
        const glm::dvec3 offset = start + edge * glm::clamp(share, 0.0, 1.0);
        toEdge = toEdge && glm::dot(*toEdge, *toEdge) < glm::dot(offset, offset) ? *toEdge : offset;
      }
    }
    return toEdge ? *toEdge
                  : normal_ * (glm::dot(triangle_.corners[0] - position, normal_) /
                               glm::dot(normal_, normal_));
  }

  const ModelTriangle& triangle_;
  glm::dvec3 normal_;
  const SampleGrid& grid_;
  std::span<NearestPoint> nearest_;
};

}  // namespace

std::vector<NearestPoint> findNearestPoints(std::span<const ModelTriangle> triangles,
                                            const SampleGrid& grid) {
  std::vector<NearestPoint> nearest(grid.size());
  for (const ModelTriangle& triangle : triangles) {
    const auto& [first, second, third] = triangle.corners;
    const glm::ivec3 low =
        glm::ceil(glm::min(first, glm::min(second, third)) - double{kBandVoxels});
    const glm::ivec3 high =
        glm::floor(glm::max(first, glm::max(second, third)) + double{kBandVoxels});
    NearestSearch(triangle, grid, nearest).visit(glm::max(low, 0), glm::min(high, grid.counts - 1));
  }
  return nearest;
}

}  // namespace voxelforge::cli
