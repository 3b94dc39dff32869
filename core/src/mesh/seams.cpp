// On a shared face, the coarser neighbour sees every second sample, and each of its vertices is one
// of this tile's. So the crack is a flat region between two contours over the same vertices. In
// each 2 x 2 square, the fine contour reversed and the coarse one chain into loops, to be filled.
#include "mesh/seams.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "mesh/cube_cases.h"

namespace VoxelForgeCore::detail {
namespace {

/// One face of the tile, with coordinates (u, v) that run counter-clockwise seen from outside.
class Face {
 public:
  Face(SolidRows rows, int axis, bool upper) : axes_(faceAxes(axis, upper)) {
    corner_[axis] = upper ? kTileCells : 0;
    const int strideU = strideOf(axes_[0]);
    const int strideV = strideOf(axes_[1]);
    for (int v = 0; v < kSide; ++v) {
      for (int u = 0; u < kSide; ++u) {
        const int bit = corner_[axis] * strideOf(axis) + u * strideU + v * strideV;
        rows_[v] |= (rows[bit >> 6] >> (bit & 63) & 1) << u;
      }
    }
  }

  bool isSolid(int u, int v) const { return (rows_[v] >> u & 1) != 0; }

  /// Whether the 2 x 2 square with this lowest corner has both solid and air.
  bool isCrossed(int u, int v) const {
    return ((rows_[v] | rows_[v + 1] | rows_[v + 2]) >> u & 7) != 0 &&
           ((rows_[v] & rows_[v + 1] & rows_[v + 2]) >> u & 7) != 7;
  }

  /// The vertex on the edge whose ends add up to (u, v).
  std::uint32_t vertexAt(int u, int v, const VertexNumbers& numbers) const {
    Vec3i lowerEnd = corner_;
    lowerEnd[axes_[0]] = u / 2;
    lowerEnd[axes_[1]] = v / 2;
    return numbers.on(lowerEnd, axes_[u % 2 == 1 ? 0 : 1]);
  }

  /// Twice the signed area of a triangle in the face. It is exact, so no compiler can change it.
  std::int64_t area(const Vec3f& a, const Vec3f& b, const Vec3f& c) const {
    const auto along = [&](const Vec3f& point, int side) {
      return static_cast<std::int64_t>((point[axes_[side]] - a[axes_[side]]) * kVoxelQ);
    };
    return along(b, 0) * along(c, 1) - along(b, 1) * along(c, 0);
  }

 private:
  /// In bits of SolidRows.
  static int strideOf(int axis) { return axis == 0 ? 1 : (axis == 1 ? 64 : 64 * kSide); }

  std::array<int, 2> axes_;
  Vec3i corner_;
  std::array<std::uint64_t, kSide> rows_{};
};

/// A square's samples are numbered u + 5 v, so that an edge can be named by the sum of its ends.
constexpr int kStride = 5;
/// For each edge of a square, the edge that a patch's outline goes to next; 0 for none.
using Outline = std::array<int, kStride * kStride>;

Outline outlineOf(const Face& face, int u, int v) {
  const auto solid = [&](int sample) {
    return face.isSolid(u + sample % kStride, v + sample / kStride);
  };
  const auto cornersOf = [](int first, int size) {
    return std::array{first, first + size, first + size + size * kStride, first + size * kStride};
  };
  const auto signsOf = [&](const std::array<int, 4>& at) {
    return std::array{solid(at[0]), solid(at[1]), solid(at[2]), solid(at[3])};
  };

  Outline next{};
  for (const int first : cornersOf(0, 1)) {
    const std::array<int, 4> fine = cornersOf(first, 1);
    const auto edge = [&](int side) { return fine[side] + fine[(side + 1) % 4]; };
    joinCrossings(signsOf(fine), [&](int from, int to) { next[edge(to)] = edge(from); });
  }

  const std::array<int, 4> coarse = cornersOf(0, 2);
  const auto middle = [&](int side) { return (coarse[side] + coarse[(side + 1) % 4]) / 2; };
  const auto half = [&](int side, int end) { return middle(side) + coarse[(side + end) % 4]; };
  const auto isCrossed = [&](int side, int end) {
    return solid(middle(side)) != solid(coarse[(side + end) % 4]);
  };
  const auto crossedHalf = [&](int side) { return half(side, isCrossed(side, 0) ? 0 : 1); };
  joinCrossings(signsOf(coarse),
                [&](int from, int to) { next[crossedHalf(from)] = crossedHalf(to); });
  // Where a coarse edge misses two crossings, the outline runs along it from one to the other.
  for (int side = 0; side < 4; ++side) {
    if (isCrossed(side, 0) && isCrossed(side, 1)) {
      const int open = next[half(side, 0)] == 0 ? 0 : 1;
      next[half(side, open)] = half(side, 1 - open);
    }
  }
  return next;
}

/// Cuts off the smallest corner until none is left, which keeps triangles near a concave outline.
void fillLoop(std::vector<std::uint32_t>& loop, const Face& face, TileMesh& mesh) {
  while (loop.size() >= 3) {
    const auto corner = [&](std::size_t i) {
      return std::array{loop[(i + loop.size() - 1) % loop.size()], loop[i],
                        loop[(i + 1) % loop.size()]};
    };
    const auto size = [&](std::size_t i) {
      const auto [a, b, c] = corner(i);
      return std::abs(face.area(mesh.vertices[a].position, mesh.vertices[b].position,
                                mesh.vertices[c].position));
    };
    std::size_t smallest = 0;
    for (std::size_t i = 1; loop.size() > 3 && i < loop.size(); ++i) {
      smallest = size(i) < size(smallest) ? i : smallest;
    }
    std::ranges::copy(corner(smallest), std::back_inserter(mesh.indices));
    loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(smallest));
  }
}

}  // namespace

void appendSeam(SolidRows rows, const VertexNumbers& numbers, int axis, TileMesh& mesh) {
  const Face face(rows, axis, (mesh.key.coordinate[axis] & 1) != 0);
  std::vector<std::uint32_t> loop;
  for (int v = 0; v < kTileCells; v += 2) {
    for (int u = 0; u < kTileCells; u += 2) {
      if (!face.isCrossed(u, v)) {
        continue;
      }
      Outline next = outlineOf(face, u, v);
      for (int start = 1; start < kStride * kStride; start += 2) {
        loop.clear();
        for (int edge = start; next[edge] != 0; edge = std::exchange(next[edge], 0)) {
          loop.push_back(face.vertexAt(2 * u + edge % kStride, 2 * v + edge / kStride, numbers));
        }
        fillLoop(loop, face, mesh);
      }
    }
  }
}

}  // namespace VoxelForgeCore::detail
