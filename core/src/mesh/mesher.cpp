// Marching cubes over rows of sign bits: a few word operations find the cells of a row that the
// surface passes through, and the rest are never visited.
#include <algorithm>
#include <memory>

#include "VoxelForgeCore/tile.h"
#include "mesh/cube_cases.h"
#include "mesh/seams.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr int kUvPeriodVoxels = 8192;
constexpr float kCentimetresPerQ = static_cast<float>(kCentimetresPerVoxel) / kVoxelQ;
constexpr float kMetresPerQ = kCentimetresPerQ / 100;

/// Materials that the palette lacks are grey.
std::array<Color, 256> colorsOf(const Palette& palette) {
  std::array<Color, 256> colors;
  for (int id = 0; id < 256; ++id) {
    colors[id] = {128, 128, 128, static_cast<std::uint8_t>(id)};
  }
  for (const Material& material : palette) {
    colors[material.id] = material.color;
  }
  return colors;
}

void addVertices(const TileSurface& surface, const Palette& palette, VertexNumbers& numbers,
                 TileMesh& mesh) {
  const std::array<Color, 256> colors = colorsOf(palette);
  const Vec3i origin = tileOrigin(surface.key);
  const Vec3i uvOriginQ =
      Vec3i{origin.x & (kUvPeriodVoxels - 1), origin.y & (kUvPeriodVoxels - 1), 0} * kVoxelQ;
  const int stepQ = kVoxelQ << surface.key.lod;
  mesh.vertices.resize(surface.crossings.size());
  std::uint32_t vertex = 0;
  forEachCrossing(surface.solidRows, [&](const Vec3i& lowerEnd, int axis) {
    const EdgeCrossing& crossing = surface.crossings[vertex];
    Vec3i positionQ = lowerEnd * stepQ;
    positionQ[axis] += crossing.offsetQ;
    const Vec3f uv = convert<float>(uvOriginQ + positionQ) * kMetresPerQ;
    mesh.vertices[vertex] = {convert<float>(positionQ) * kCentimetresPerQ,
                             unpackNormal(crossing.normal),
                             {uv.x, uv.y},
                             colors[crossing.material]};
    numbers.note(lowerEnd, axis, vertex++);
  });
}

void addSurfaceTriangles(SolidRows rows, const VertexNumbers& numbers,
                         std::vector<std::uint32_t>& indices) {
  const std::array<CubeCase, 256>& cases = cubeCases();
  for (int z = 0; z < kTileCells; ++z) {
    for (int y = 0; y < kTileCells; ++y) {
      const std::uint64_t* const row = &rows[y + kSide * z];
      const std::uint64_t any = row[0] | row[1] | row[kSide] | row[kSide + 1];
      const std::uint64_t all = row[0] & row[1] & row[kSide] & row[kSide + 1];
      std::array<std::uint32_t, 15 * kTileCells> found;
      std::uint32_t* next = found.data();
      forEachBit((any | any >> 1) & ~(all & all >> 1) & kRowMask >> 1, [&](int x) {
        const CubeCase& cube = cases[(row[0] >> x & 3) | (row[1] >> x & 3) << 2 |
                                     (row[kSide] >> x & 3) << 4 | (row[kSide + 1] >> x & 3) << 6];
        for (const CubeEdge& edge : std::span(cube.edges).first(cube.indexCount)) {
          *next++ = numbers.on(Vec3i{x, y, z} + convert<int>(edge.corner), edge.axis);
        }
      });
      indices.insert(indices.end(), found.data(), next);
    }
  }
}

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
  const auto numbers = std::make_unique_for_overwrite<VertexNumbers>();
  addVertices(surface, palette, *numbers, mesh);
  mesh.indices.reserve(mesh.vertices.size() * 13 / 2);
  addSurfaceTriangles(surface.solidRows, *numbers, mesh.indices);
  std::array<std::size_t, 4> ends{mesh.indices.size()};
  for (int axis = 0; axis < 3; ++axis) {
    appendSeam(surface.solidRows, *numbers, axis, mesh);
    ends[axis + 1] = mesh.indices.size();
  }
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
