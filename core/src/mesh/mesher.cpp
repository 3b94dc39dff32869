// Puts a tile's vertices, triangles and seams together, with the triangles in their groups.
#include <algorithm>

#include "VoxelForgeCore/tile.h"
#include "mesh/seams.h"
#include "mesh/triangles.h"
#include "mesh/vertices.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr std::size_t kUsualSeamIndices = 1024;

/// Moves the ceiling's triangles to the end, and counts the groups. `ends` are where the surface
/// and each seam end in the indices.
void groupTriangles(const TileSurface& surface, const std::array<std::size_t, 4>& ends,
                    TileMesh& mesh) {
  const bool hasCeiling = std::ranges::any_of(surface.crossings, &EdgeCrossing::ceiling);
  const auto isCeiling = [&](std::uint32_t vertex) { return surface.crossings[vertex].ceiling; };
  MeshGroups& groups = mesh.groups;
  std::vector<std::uint32_t> ceiling;
  std::size_t kept = 0;
  for (std::size_t run = 0; run < ends.size(); ++run) {
    const std::size_t start = run == 0 ? 0 : ends[run - 1];
    const std::size_t ceilingBefore = ceiling.size();
    for (std::size_t first = start; hasCeiling && first < ends[run]; first += 3) {
      const std::array triangle{mesh.indices[first], mesh.indices[first + 1],
                                mesh.indices[first + 2]};
      if (std::ranges::all_of(triangle, isCeiling)) {
        ceiling.insert(ceiling.end(), triangle.begin(), triangle.end());
      } else {
        std::ranges::copy(triangle, &mesh.indices[kept]);
        kept += 3;
      }
    }
    if (run > 0) {
      const auto triangles = static_cast<std::uint32_t>((ends[run] - start) / 3);
      groups.ceilingSeamTriangleCounts[run - 1] =
          static_cast<std::uint32_t>((ceiling.size() - ceilingBefore) / 3);
      groups.groundSeamTriangleCounts[run - 1] =
          triangles - groups.ceilingSeamTriangleCounts[run - 1];
      groups.skirtTriangleCount += triangles;
    }
  }
  std::ranges::copy_backward(ceiling, mesh.indices.end());
  groups.ceilingTriangleCount = static_cast<std::uint32_t>(ceiling.size() / 3);
  groups.groundTriangleCount =
      static_cast<std::uint32_t>(mesh.indices.size() / 3) - groups.ceilingTriangleCount;
  groups.surfaceVertexCount = static_cast<std::uint32_t>(mesh.vertices.size());
}

}  // namespace

TileMesh buildMesh(const TileSurface& surface, const Palette& palette) {
  TileMesh mesh{.key = surface.key, .hash = surface.hash, .skipped = surface.skipped};
  if (surface.crossings.empty()) {
    return mesh;
  }
  const SiteList edges = SiteList::crossedEdges(surface.solidRows);
  mesh.vertices = verticesOf(surface, edges.all(), palette);
  std::vector<std::uint32_t> seams;
  seams.reserve(kUsualSeamIndices);
  std::array<std::size_t, 4> ends{};
  for (int axis = 0; axis < 3; ++axis) {
    appendSeam(surface, edges, mesh.vertices, axis, seams);
    ends[axis + 1] = seams.size();
  }
  mesh.indices = surfaceTriangles(surface.solidRows, edges, seams.size());
  for (std::size_t& end : ends) {
    end += mesh.indices.size();
  }
  mesh.indices.insert(mesh.indices.end(), seams.begin(), seams.end());
  groupTriangles(surface, ends, mesh);
  return mesh;
}

std::vector<std::uint32_t> drawIndices(const TileMesh& mesh, SeamMask seams) {
  std::vector<std::uint32_t> drawn;
  drawn.reserve(mesh.indices.size());
  auto next = mesh.indices.begin();
  const auto pass = [&](std::uint32_t triangles, bool draw) {
    const auto end = next + 3 * static_cast<std::ptrdiff_t>(triangles);
    drawn.insert(drawn.end(), draw ? next : end, end);
    next = end;
  };
  const auto passRun = [&](std::uint32_t triangles, const std::array<std::uint32_t, 3>& patches) {
    pass(triangles - patches[0] - patches[1] - patches[2], true);
    for (int axis = 0; axis < 3; ++axis) {
      pass(patches[axis], (seams >> axis & 1) != 0);
    }
  };
  passRun(mesh.groups.groundTriangleCount, mesh.groups.groundSeamTriangleCounts);
  passRun(mesh.groups.ceilingTriangleCount, mesh.groups.ceilingSeamTriangleCounts);
  return drawn;
}

}  // namespace VoxelForgeCore
