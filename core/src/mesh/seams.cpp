// On a shared face, the coarser neighbour sees every second sample, and each of its vertices is one
// of this tile's. So the crack is a flat region between two contours over the same vertices. In
// each 2 x 2 square, the fine contour reversed and the coarse one chain into loops, to be filled.
#include "mesh/seams.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "mesh/cube_cases.h"

namespace VoxelForgeCore::detail {
namespace {

/// One face of the tile, with coordinates (u, v) along the two other axes in their order.
class Face {
 public:
  Face(const TileSurface& surface, int axis)
      : axisU_(axis == 0 ? 1 : 0), axisV_(axis == 2 ? 1 : 2) {
    const bool isUpper = (surface.key.coordinate[axis] & 1) != 0;
    const int depth = isUpper ? kTileCells : 0;
    isMirrored_ = faceAxes(axis, isUpper)[0] != axisU_;
    corner_ = siteAt(alongAxis(axis, depth));
    const SolidRows rows = surface.solidRows;
    for (int v = 0; v < kSide; ++v) {
      std::uint64_t row = 0;
      for (int u = kTileCells; axis == 0 && u >= 0; --u) {
        row = 2 * row + (rows[u + kSide * v] >> depth & 1);
      }
      rows_[v] = axis == 0 ? row : rows[axis == 1 ? depth + kSide * v : v + kSide * depth];
    }
  }

  /// Whether (u, v) runs clockwise seen from outside.
  bool isMirrored() const { return isMirrored_; }

  /// Bit u is set where the 2 x 2 square with its lowest corner at (u, v) has both solid and air.
  std::uint64_t crossedSquares(int v) const {
    const std::uint64_t any = rows_[v] | rows_[v + 1] | rows_[v + 2];
    const std::uint64_t all = rows_[v] & rows_[v + 1] & rows_[v + 2];
    return (any | any >> 1 | any >> 2) & ~(all & all >> 1 & all >> 2) & 0x5555'5555;
  }

  /// Bit i + 3 j is set where sample (u + i, v + j) is solid.
  std::size_t signsOfSquare(int u, int v) const {
    return (rows_[v] >> u & 7) | (rows_[v + 1] >> u & 7) << 3 | (rows_[v + 2] >> u & 7) << 6;
  }

  /// The edge whose ends add up to (u, v).
  Site edgeAt(unsigned u, unsigned v) const {
    return corner_ + u / 2 * siteAt(alongAxis(axisU_, 1)) + v / 2 * siteAt(alongAxis(axisV_, 1)) +
           siteAt({}, u % 2 == 1 ? axisU_ : axisV_);
  }

  /// Twice the signed area of a triangle in the face. It is exact, so no compiler can change it.
  std::int64_t area(const Vec3f& a, const Vec3f& b, const Vec3f& c) const {
    const auto along = [&](const Vec3f& point, int axis) {
      return static_cast<std::int64_t>((point[axis] - a[axis]) * kVoxelQ);
    };
    return along(b, axisU_) * along(c, axisV_) - along(b, axisV_) * along(c, axisU_);
  }

 private:
  int axisU_;
  int axisV_;
  bool isMirrored_;
  Site corner_;
  std::array<std::uint64_t, kSide> rows_;
};

/// A square's samples are numbered u + 5 v, so that an edge can be named by the sum of its ends.
constexpr int kStride = 5;
/// For each edge of a square, the edge that a patch's outline goes to next; 0 for none.
using FaceOutline = std::array<int, kStride * kStride>;

FaceOutline outlineOf(int signs) {
  const auto solid = [&](int sample) {
    return (signs >> (sample % kStride + 3 * (sample / kStride)) & 1) != 0;
  };
  const auto cornersOf = [](int first, int size) {
    return std::array{first, first + size, first + size + size * kStride, first + size * kStride};
  };
  const auto signsOf = [&](const std::array<int, 4>& at) {
    return std::array{solid(at[0]), solid(at[1]), solid(at[2]), solid(at[3])};
  };

  FaceOutline next{};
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

/// A square has twelve edges.
constexpr std::size_t kMaxLoopSize = 12;

/// The loops of an outline that enclose something, each as its size and then its edges. A zero ends
/// them.
using Loops = std::array<std::uint8_t, kMaxLoopSize + kMaxLoopSize / 3 + 1>;

Loops loopsOf(FaceOutline next) {
  Loops loops{};
  std::size_t used = 0;
  for (int start = 1; start < kStride * kStride; start += 2) {
    std::array<std::uint8_t, kMaxLoopSize> loop;
    std::uint8_t size = 0;
    for (int edge = start; next[edge] != 0; edge = std::exchange(next[edge], 0)) {
      loop[size++] = static_cast<std::uint8_t>(edge);
    }
    if (size >= 3) {
      loops[used] = size;
      std::copy_n(loop.begin(), size, &loops[used + 1]);
      used += size + 1;
    }
  }
  return loops;
}

/// By Face::signsOfSquare.
const std::array<Loops, 512>& squareCases() {
  static const std::array<Loops, 512> kCases = [] {
    std::array<Loops, 512> cases;
    for (int signs = 0; signs < 512; ++signs) {
      cases[signs] = loopsOf(outlineOf(signs));
    }
    return cases;
  }();
  return kCases;
}

/// Cuts off the smallest corner until none is left, which keeps triangles near a concave outline.
void fillLoop(std::span<std::uint32_t> loop, const Face& face, std::span<const MeshVertex> vertices,
              std::vector<std::uint32_t>& indices) {
  const auto corner = [&](std::size_t i) {
    const std::uint32_t before = i == 0 ? loop.back() : loop[i - 1];
    const std::uint32_t after = i + 1 == loop.size() ? loop.front() : loop[i + 1];
    return face.isMirrored() ? std::array{after, loop[i], before}
                             : std::array{before, loop[i], after};
  };
  const auto size = [&](std::size_t i) {
    const auto [a, b, c] = corner(i);
    return std::abs(face.area(vertices[a].position, vertices[b].position, vertices[c].position));
  };
  for (; loop.size() > 3; loop = loop.first(loop.size() - 1)) {
    const std::size_t smallest =
        std::ranges::min(std::views::iota(std::size_t{0}, loop.size()), {}, size);
    std::ranges::copy(corner(smallest), std::back_inserter(indices));
    std::ranges::copy(loop.subspan(smallest + 1), &loop[smallest]);
  }
  std::ranges::copy(corner(1), std::back_inserter(indices));
}

}  // namespace

void appendSeam(const TileSurface& surface, const SiteList& edges,
                std::span<const MeshVertex> vertices, int axis,
                std::vector<std::uint32_t>& indices) {
  const std::array<Loops, 512>& cases = squareCases();
  const Face face(surface, axis);
  for (int v = 0; v < kTileCells; v += 2) {
    forEachBit(face.crossedSquares(v), [&](int u) {
      const std::uint8_t* next = cases[face.signsOfSquare(u, v)].data();
      while (const std::size_t size = *next++) {
        std::array<std::uint32_t, kMaxLoopSize> loop;
        for (std::size_t i = 0; i < size; ++i, ++next) {
          loop[i] = edges.indexOf(face.edgeAt(2 * u + *next % kStride, 2 * v + *next / kStride));
        }
        fillLoop(std::span(loop).first(size), face, vertices, indices);
      }
    });
  }
}

}  // namespace VoxelForgeCore::detail
