// The segments on a cell's six faces chain into closed loops. Each loop is cut into triangles by
// its shortest diagonals, none of which may lie in a face, where the next cell might draw it too.
#include "mesh/cube_cases.h"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "mesh/sites.h"

namespace VoxelForgeCore::detail {
namespace {

/// An edge is named by the sum of its ends: 1 along its own axis, and 0 or 2 along the others.
using Midpoint = Vec3i;

struct Triangulation {
  int cost = 0;
  std::vector<Midpoint> corners;
};

constexpr int kForbidden = 1000;

int diagonalCost(const Midpoint& a, const Midpoint& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] == b[axis] && a[axis] != 1) {
      return kForbidden;
    }
  }
  return dot(a - b, a - b);
}

/// The cheapest way to fill a chain that is closed by a side from its last point to its first.
Triangulation triangulate(std::span<const Midpoint> chain) {
  Triangulation best;
  for (std::size_t apex = 1; apex + 1 < chain.size(); ++apex) {
    Triangulation option{0, {chain.front(), chain[apex], chain.back()}};
    for (const auto part : {chain.first(apex + 1), chain.subspan(apex)}) {
      const Triangulation filled = triangulate(part);
      option.cost += part.size() > 2 ? filled.cost + diagonalCost(part.front(), part.back()) : 0;
      option.corners.insert(option.corners.end(), filled.corners.begin(), filled.corners.end());
    }
    if (apex == 1 || option.cost < best.cost) {
      best = std::move(option);
    }
  }
  return best;
}

std::map<Midpoint, Midpoint> faceSegments(int solidCorners) {
  std::map<Midpoint, Midpoint> next;
  for (int face = 0; face < 6; ++face) {
    const auto [u, v] = faceAxes(face / 2, face % 2 == 1);
    std::array<Vec3i, 4> corners;
    std::array<bool, 4> solid{};
    for (int i = 0; i < 4; ++i) {
      corners[i][face / 2] = face % 2;
      corners[i][u] = i == 1 || i == 2 ? 1 : 0;
      corners[i][v] = i / 2;
      solid[i] = (solidCorners >> dot(corners[i], Vec3i{1, 2, 4}) & 1) != 0;
    }
    const auto side = [&](int i) { return corners[i] + corners[(i + 1) % 4]; };
    joinCrossings(solid, [&](int from, int to) { next[side(from)] = side(to); });
  }
  return next;
}

CubeCase caseFor(int solidCorners) {
  CubeCase result;
  for (std::map<Midpoint, Midpoint> next = faceSegments(solidCorners); !next.empty();) {
    std::vector<Midpoint> loop;
    for (auto link = next.extract(next.begin()); link; link = next.extract(link.mapped())) {
      loop.push_back(link.key());
    }
    for (const Midpoint& edge : triangulate(loop).corners) {
      result.edges.at(result.indexCount++) = static_cast<std::uint16_t>(
          siteAt({edge.x / 2, edge.y / 2, edge.z / 2}, edge.x == 1 ? 0 : (edge.y == 1 ? 1 : 2)));
    }
  }
  return result;
}

}  // namespace

const std::array<CubeCase, 256>& cubeCases() {
  static const std::array<CubeCase, 256> kCases = [] {
    std::array<CubeCase, 256> cases;
    for (int solidCorners = 0; solidCorners < 256; ++solidCorners) {
      cases[solidCorners] = caseFor(solidCorners);
    }
    return cases;
  }();
  return kCases;
}

}  // namespace VoxelForgeCore::detail
