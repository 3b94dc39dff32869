// The arithmetic is done across a batch of vertices, with an array for each component.
#include "mesh/vertices.h"

#include "math/for_each.h"
#include "mesh/batch.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr int kUvPeriodVoxels = 8192;
constexpr float kCentimetresPerQ = static_cast<float>(kCentimetresPerVoxel) / kVoxelQ;
constexpr float kMetresPerQ = kCentimetresPerQ / 100;

using Colors = std::array<Color, 256>;

Colors colorsOf(const Palette& palette) {
  Colors colors;
  for (int id = 0; id < 256; ++id) {
    colors[id] = {128, 128, 128, static_cast<std::uint8_t>(id)};
  }
  for (const Material& material : palette) {
    colors[material.id] = material.color;
  }
  return colors;
}

void fillBatch(const TileKey& key, const Colors& colors, std::span<const Site> edges,
               const EdgeCrossing* crossings, MeshVertex* vertices) {
  const Vec3i origin = tileOrigin(key);
  const Vec3i uvOriginQ =
      Vec3i{origin.x & (kUvPeriodVoxels - 1), origin.y & (kUvPeriodVoxels - 1), 0} * kVoxelQ;
  const int stepQ = kVoxelQ << key.lod;
  Batch<std::uint16_t> offsetsQ;
  Batch<std::array<std::int8_t, 2>> packedNormals;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    offsetsQ[i] = crossings[i].offsetQ;
    packedNormals[i] = crossings[i].normal;
  }
  VectorBatch positions;
  VectorBatch normals;
  VectorBatch uvs;
  forEach(edges.size(), [&, edges, stepQ, uvOriginQ](std::size_t i) {
    const Vec3i positionQ =
        sampleOf(edges[i]) * stepQ + alongAxis<int>(axisOf(edges[i]), offsetsQ[i]);
    positions.set(i, convert<float>(positionQ) * kCentimetresPerQ);
    normals.set(i, unpackNormal(packedNormals[i][0], packedNormals[i][1]));
    uvs.set(i, convert<float>(uvOriginQ + positionQ) * kMetresPerQ);
  });
  for (std::size_t i = 0; i < edges.size(); ++i) {
    vertices[i] = {positions[i], normals[i], {uvs[i].x, uvs[i].y}, colors[crossings[i].material]};
  }
}

}  // namespace

std::vector<MeshVertex> verticesOf(const TileSurface& surface, std::span<const Site> edges,
                                   const Palette& palette) {
  const Colors colors = colorsOf(palette);
  std::vector<MeshVertex> vertices(edges.size());
  forEachBatch(edges, [&](std::size_t first, std::span<const Site> batch) {
    fillBatch(surface.key, colors, batch, &surface.crossings[first], &vertices[first]);
  });
  return vertices;
}

}  // namespace VoxelForgeCore::detail
