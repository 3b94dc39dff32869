// Marching cubes, a slab of cells at a time. Each cell writes the edges that its triangles use, and
// a table of the slab's two planes then turns every edge into its vertex.
#include "mesh/triangles.h"

#include <memory>

#include "mesh/cube_cases.h"

namespace VoxelForgeCore::detail {
namespace {

/// Keeps the lowest bit of z, so that planes take turns in the two halves of the table.
constexpr Site kTwoPlanes = siteAt({0, 0, 2}) - 1;

/// Each part is read only where it has been written, so it needs no clearing.
struct Slab {
  std::array<std::uint32_t, siteAt({0, kSide, 1})> vertexOfEdge;
  std::array<ShortSite, kTileCells * kTileCells * std::tuple_size_v<decltype(CubeCase::edges)>>
      corners;
};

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
  indices.reserve(count + spareIndices);
  indices.resize(count);

  const auto slab = std::make_unique_for_overwrite<Slab>();
  const auto enterPlane = [&, sites = edges.all()](int z) {
    for (std::uint32_t vertex = edges.countBelow(z), end = edges.countBelow(z + 1); vertex < end;
         ++vertex) {
      slab->vertexOfEdge[sites[vertex] & kTwoPlanes] = vertex;
    }
  };
  enterPlane(0);
  std::uint32_t* next = indices.data();
  for (int z = 0; z < kTileCells; ++z) {
    enterPlane(z + 1);
    ShortSite* corner = slab->corners.data();
    for (std::size_t i = cellList.countBelow(z), end = cellList.countBelow(z + 1); i < end; ++i) {
      const CubeCase& cube = *cubes[i];
      writeSites(static_cast<ShortSite>(cells[i]), cube.edges, corner);
      corner += cube.indexCount;
    }
    for (const ShortSite* edge = slab->corners.data(); edge < corner; edge += 3, next += 3) {
      for (int i = 0; i < 3; ++i) {
        next[i] = slab->vertexOfEdge[edge[i] & kTwoPlanes];
      }
    }
  }
  return indices;
}

}  // namespace VoxelForgeCore::detail
