#include "cli/import/orientation.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <optional>
#include <tuple>

namespace voxelforge::cli {
namespace {

/// Files repeat a vertex wherever its normal or material changes, so edges are matched by position.
struct HalfEdge {
  using Position = std::array<double, 3>;

  std::pair<Position, Position> sortedEnds;
  std::size_t triangle;
  bool isForward;
};

struct Neighbour {
  std::size_t triangle;
  bool disagrees;
};

std::vector<HalfEdge> sortedHalfEdges(const std::vector<ModelTriangle>& triangles) {
  std::vector<HalfEdge> edges;
  for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
    const auto position = [&](std::size_t corner) {
      const glm::dvec3& vertex = triangles[triangle].corners[corner % 3];
      return HalfEdge::Position{vertex.x, vertex.y, vertex.z};
    };
    if (position(0) == position(1) || position(1) == position(2) || position(2) == position(0)) {
      continue;
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const HalfEdge::Position from = position(corner);
      const HalfEdge::Position to = position(corner + 1);
      edges.push_back({std::minmax(from, to), triangle, from < to});
    }
  }
  std::ranges::sort(edges, {}, &HalfEdge::sortedEnds);
  return edges;
}

double areaOf(const ModelTriangle& triangle) {
  const auto& [first, second, third] = triangle.corners;
  return glm::length(glm::cross(second - first, third - first)) / 2;
}

}  // namespace

std::size_t orientConsistently(std::vector<ModelTriangle>& triangles) {
  const std::vector<HalfEdge> edges = sortedHalfEdges(triangles);
  std::vector<std::vector<Neighbour>> neighbours(triangles.size());
  std::size_t openCount = 0;
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto end = std::find_if(edge, edges.end(), [&](const HalfEdge& other) {
      return other.sortedEnds != edge->sortedEnds;
    });
    // An edge with more than two triangles is where solids touch. It links none of them, so that
    // each solid keeps its own orientation.
    if (end - edge == 2) {
      const bool disagree = edge[0].isForward == edge[1].isForward;
      neighbours[edge[0].triangle].push_back({edge[1].triangle, disagree});
      neighbours[edge[1].triangle].push_back({edge[0].triangle, disagree});
    }
    openCount += end - edge == 1 ? 1 : 0;
    edge = end;
  }

  // Whether each triangle faces the other way from the first of its surface.
  std::vector<std::optional<bool>> isOpposite(triangles.size());
  for (std::size_t first = 0; first < triangles.size(); ++first) {
    if (isOpposite[first]) {
      continue;
    }
    isOpposite[first] = false;
    std::vector<std::size_t> surface{first};
    double agreeingArea = 0;
    for (std::size_t next = 0; next < surface.size(); ++next) {
      const bool opposite = isOpposite[surface[next]] == true;
      agreeingArea += areaOf(triangles[surface[next]]) * (opposite ? -1 : 1);
      for (const auto& [other, disagrees] : neighbours[surface[next]]) {
        if (!isOpposite[other]) {
          isOpposite[other] = opposite != disagrees;
          surface.push_back(other);
        }
      }
    }
    for (const std::size_t triangle : surface) {
      if (isOpposite[triangle] == (agreeingArea >= 0)) {
        std::swap(triangles[triangle].corners[1], triangles[triangle].corners[2]);
      }
    }
  }
  return openCount;
}

}  // namespace voxelforge::cli
