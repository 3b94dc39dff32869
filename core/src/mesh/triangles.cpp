// Marching cubes, a slab of cells at a time. The vertices of the slab's two planes are written into
// a table by their sites, so each index is one look-up at a fixed distance from its cell.
#include "mesh/triangles.h"

#include "mesh/cube_cases.h"

namespace VoxelForgeCore::detail {
namespace {

/// Nearly every cell has at most three triangles. Writing three for each, and keeping those that it
/// has, costs less than a branch would.
constexpr int kUsualIndices = 9;

const CubeCase& caseOf(SolidRows rows, Site cell, const std::array<CubeCase, 256>& cases) {
  const auto [x, y, z] = sampleOf(cell);
  const std::uint64_t* const row = &rows[y + kSide * z];
  return cases[(row[0] >> x & 3) | (row[1] >> x & 3) << 2 | (row[kSide] >> x & 3) << 4 |
               (row[kSide + 1] >> x & 3) << 6];
}

}  // namespace

std::vector<std::uint32_t> surfaceTriangles(SolidRows rows, const SiteList& edges,
                                            std::size_t spareIndices) {
  const std::array<CubeCase, 256>& cases = cubeCases();
  const SiteList cellList = SiteList::crossedCells(rows);
  const std::span<const Site> cells = cellList.all();
  const auto cubes = std::make_unique_for_overwrite<const CubeCase*[]>(cells.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cubes[i] = &caseOf(rows, cells[i], cases);
    count += cubes[i]->indexCount;
  }
  std::vector<std::uint32_t> indices;
  indices.reserve(count + greater<std::size_t>(spareIndices, kUsualIndices));
  indices.resize(count + kUsualIndices);

  // It is read only where it has been written, so it needs no clearing.
  const auto vertices = std::make_unique_for_overwrite<std::uint32_t[]>(siteAt({0, kSide, 1}));
  const Site* const edgeSites = edges.all().data();
  std::uint32_t* next = indices.data();
  for (int z = 0; z < kTileCells; ++z) {
    const Site slab = siteAt({0, 0, z});
    for (std::uint32_t vertex = edges.countBelow(z), end = edges.countBelow(z + 2); vertex < end;
         ++vertex) {
      vertices[edgeSites[vertex] - slab] = vertex;
    }
    for (std::size_t i = cellList.countBelow(z), end = cellList.countBelow(z + 1); i < end; ++i) {
      const std::uint32_t* const around = &vertices[cells[i] - slab];
      const CubeCase& cube = *cubes[i];
      for (int corner = 0; corner < kUsualIndices; ++corner) {
        next[corner] = around[cube.edges[corner]];
      }
      for (int corner = kUsualIndices; corner < cube.indexCount; ++corner) {
        next[corner] = around[cube.edges[corner]];
      }
      next += cube.indexCount;
    }
  }
  indices.resize(count);
  return indices;
}

}  // namespace VoxelForgeCore::detail
