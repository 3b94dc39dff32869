// Turns a surface's integers into vertices, and puts its triangles and seams in their groups.
#include <algorithm>
#include <cstring>

#include "VoxelForgeCore/tile.h"
#include "math/for_each.h"
#include "mesh/seams.h"
#include "mesh/triangles.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr std::size_t kUsualSeamIndices = 1024;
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

/// The arithmetic is done across a batch, so that it can be vectorised.
std::vector<MeshVertex> verticesOf(const TileSurface& surface, std::span<const Site> edges,
                                   const Palette& palette) {
  constexpr std::size_t kBatchSize = 128;
  const std::array<Color, 256> colors = colorsOf(palette);
  const Vec3i origin = tileOrigin(surface.key);
  const Vec3i uvOriginQ =
      Vec3i{origin.x & (kUvPeriodVoxels - 1), origin.y & (kUvPeriodVoxels - 1), 0} * kVoxelQ;
  const int stepQ = kVoxelQ << surface.key.lod;
  std::vector<MeshVertex> vertices(edges.size());
  for (std::size_t first = 0; first < edges.size(); first += kBatchSize) {
    const std::size_t count = lesser(edges.size() - first, kBatchSize);
    const EdgeCrossing* const crossings = &surface.crossings[first];
    const Site* const sites = &edges[first];
    MeshVertex* const batch = &vertices[first];
    std::array<std::int32_t, kBatchSize> words;
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(&words[i], &crossings[i], 4);
    }
    std::array<std::array<float, 8>, kBatchSize> out;
    forEach(count, [=, &words, &out](std::size_t i) {
      const Vec3i positionQ =
          sampleOf(sites[i]) * stepQ + alongAxis(axisOf(sites[i]), words[i] & 0xffff);
      const Vec3f position = convert<float>(positionQ) * kCentimetresPerQ;
      const Vec3f uv = convert<float>(uvOriginQ + positionQ) * kMetresPerQ;
      const Vec3f normal = unpackNormal(words[i] << 8 >> 24, words[i] >> 24);
      out[i] = {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    });
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(static_cast<void*>(&batch[i]), &out[i], 32);
      batch[i].color = colors[crossings[i].material];
    }
  }
  return vertices;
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
