// Closest-point propagation: each vertex keeps its nearest segment, and offers it to its
// neighbours. A segment spreads only over the surface, and so never through a thin wall.
#include "weights/outline_distances.h"

#include <algorithm>
#include <cmath>

namespace VoxelForgeCore::detail {
namespace {

/// A piece of an outline, ready for many distances.
struct OutlineSegment {
  OutlineSegment(const Vec3f& from, const Vec3f& to)
      : start(from), along(to - from), perSquare(1 / (dot(along, along) + 1e-12f)) {}

  float squaredDistanceTo(const Vec3f& position) const {
    const Vec3f offset = position - start;
    const Vec3f gap = offset - along * clampTo(dot(offset, along) * perSquare, 0, 1);
    return dot(gap, gap);
  }

  Vec3f start;
  Vec3f along;
  float perSquare;
};

}  // namespace

std::vector<float> distancesTo(std::span<const MaterialOutline> outlines,
                               const LabelledSurface& surface, float reach) {
  std::vector<float> squares(surface.vertices.size(), reach * reach);
  // Segments are numbered from 1, and 0 stands for none.
  std::vector<OutlineSegment> segments{{{}, {}}};
  std::vector<std::uint32_t> nearest(surface.vertices.size());
  const auto offer = [&](std::uint32_t segment, std::uint32_t vertex) {
    const float square = segments[segment].squaredDistanceTo(surface.vertices[vertex].position);
    const bool isNearer = segment != 0 && square < squares[vertex];
    squares[vertex] = isNearer ? square : squares[vertex];
    nearest[vertex] = isNearer ? segment : nearest[vertex];
  };
  for (const MaterialOutline& outline : outlines) {
    for (std::size_t i = 1; i < outline.size(); ++i) {
      const OutlinePoint& from = outline[i - 1];
      const OutlinePoint& to = outline[i];
      const auto segment = static_cast<std::uint32_t>(segments.size());
      segments.emplace_back(from.position, to.position);
      // The segment is first offered to the corners of the triangle that it crosses.
      offer(segment, from.inside);
      offer(segment, from.outside);
      offer(segment, from.inside == to.inside ? to.outside : to.inside);
    }
  }
  for (const auto& [a, b, c] : surface.triangles) {
    if ((nearest[a] | nearest[b] | nearest[c]) != 0) {
      offer(nearest[a], b);
      offer(nearest[b], c);
      offer(nearest[c], a);
    }
  }
  std::ranges::transform(squares, squares.begin(), [](float square) { return std::sqrt(square); });
  return squares;
}

}  // namespace VoxelForgeCore::detail
