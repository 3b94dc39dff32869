#include "products.h"

#include <algorithm>
#include <array>

#include "instances.h"

namespace voxelforge::godot {
namespace {

struct TileMesh {
  VfTileKey key;
  const VfMesh* mesh;
  const VfMaterialWeights* weights;
  /// For water or scatter, one of these two is set in place of `mesh`.
  const VfWater* water;
  const VfTile* scattered;
};

std::vector<TileMesh> findMeshes(const VfTileGroup& group, std::string_view product) {
  std::vector<TileMesh> found;
  const auto offer = [&](std::string_view name, const TileMesh& candidate) {
    if (name == product && candidate.mesh->indexCount > 0) {
      found.push_back(candidate);
    }
  };
  const auto offerSeams = [&](const VfSeams& seams) {
    offer("ground_seams", {seams.key, &seams.ground, seams.groundWeights});
    offer("ceiling_seams", {seams.key, &seams.ceiling, seams.ceilingWeights});
  };
  for (const VfTile* tile : std::span(group.tiles, group.tileCount)) {
    offer("ground", {tile->key, &tile->ground, tile->groundWeights});
    offer("ceiling", {tile->key, &tile->ceiling, tile->ceilingWeights});
    offerSeams(*tile->seams);
    if (product == "water" && tile->water != nullptr) {
      found.push_back({.key = tile->key, .water = tile->water});
    }
    if (product == "scatter" && tile->instanceCount > 0) {
      found.push_back({.key = tile->key, .scattered = tile});
    }
    if (tile->key.lod == 0) {
      offer("collision", {tile->key, &tile->collision, nullptr});
    }
  }
  for (const VfSeams* seams : std::span(group.seams, group.seamCount)) {
    offerSeams(*seams);
  }
  return found;
}

float toShare(std::uint8_t byte) { return static_cast<float>(byte) / 255; }

Variant toClockwise(std::span<const std::uint32_t> given) {
  std::vector<std::int32_t> indices(given.begin(), given.end());
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    std::swap(indices[first + 1], indices[first + 2]);
  }
  return Variant::packed(indices);
}

/// The argument of `ArrayMesh.add_surface_from_arrays`, with ids in CUSTOM0 and weights in CUSTOM1.
Variant surfaceArrays(const TileMesh& source) {
  const VfMesh& mesh = *source.mesh;
  std::vector<Vector3> positions(mesh.vertexCount);
  std::vector<Vector3> normals(mesh.vertexCount);
  std::vector<Color> colors(mesh.vertexCount);
  // As floats, since of four bytes the Compatibility renderer passes only the first to a shader.
  std::vector<float> materials(std::size_t{4} * mesh.vertexCount);
  std::vector<float> weights(materials.size());
  for (std::size_t index = 0; index < mesh.vertexCount; ++index) {
    const VfVertex& vertex = mesh.vertices[index];
    positions[index] = toYUp(vertex.position, kMetresPerCentimetre);
    normals[index] = toYUp(vertex.normal, 1);
    colors[index] = {toShare(vertex.color[0]), toShare(vertex.color[1]), toShare(vertex.color[2]),
                     1};
    if (source.weights != nullptr) {
      std::ranges::copy(source.weights[index].materials, &materials[4 * index]);
      std::ranges::transform(source.weights[index].weights, &weights[4 * index], toShare);
    }
  }
  const Variant none;
  // In the order of Mesh.ArrayType.
  return Variant::array(std::array{Variant::packed(positions), Variant::packed(normals), none,
                                   Variant::packed(colors), none, none, Variant::packed(materials),
                                   Variant::packed(weights), none, none, none, none,
                                   toClockwise({mesh.indices, mesh.indexCount})});
}

/// The same for water, with the flow along x and z in UV.
Variant waterArrays(const VfWater& water) {
  std::vector<Vector3> positions;
  std::vector<Vector2> flows;
  for (const VfWaterVertex& vertex : std::span(water.vertices, water.vertexCount)) {
    positions.push_back(toYUp(vertex.position, kMetresPerCentimetre));
    flows.push_back({vertex.flow[0], -vertex.flow[1]});
  }
  const std::vector<Vector3> normals(water.vertexCount, {0, 1, 0});
  const Variant none;
  return Variant::array(std::array{Variant::packed(positions), Variant::packed(normals), none, none,
                                   Variant::packed(flows), none, none, none, none, none, none, none,
                                   toClockwise({water.indices, water.indexCount})});
}

/// The faces of each octant of a level-0 tile. Godot builds a shape on the main thread, where a
/// whole tile's would take milliseconds, and most edits leave most octants as they were.
Variant collisionFaces(const VfMesh& mesh) {
  constexpr float kMiddleCentimetres = VF_TILE_VOXELS * VF_CENTIMETRES_PER_VOXEL / 2.0F;
  std::array<std::vector<Vector3>, 8> octants;
  for (std::size_t first = 0; first < mesh.indexCount; first += 3) {
    const auto corner = [&](std::size_t which) -> const VfVertex& {
      return mesh.vertices[mesh.indices[first + which]];
    };
    const auto side = [&](int axis) {
      return (corner(0).position[axis] >= kMiddleCentimetres ? 1U : 0U) << axis;
    };
    for (const std::size_t which : {0, 2, 1}) {
      octants[side(0) | side(1) | side(2)].push_back(
          toYUp(corner(which).position, kMetresPerCentimetre));
    }
  }
  return Variant::array(octants.data(), octants.size(),
                        [](const std::vector<Vector3>& faces) { return Variant::packed(faces); });
}

}  // namespace

Variant meshArrays(const VfMesh& mesh, const VfMaterialWeights* weights) {
  return surfaceArrays({.mesh = &mesh, .weights = weights});
}

Variant listProduct(const VfTileGroup& group, std::string_view product) {
  const std::vector<TileMesh> meshes = findMeshes(group, product);
  return Variant::array(meshes.data(), meshes.size(),
                        [](const TileMesh& mesh) { return toVector(mesh.key); });
}

Variant readProduct(const VfTileGroup& group, std::string_view product, std::size_t index) {
  const std::vector<TileMesh> meshes = findMeshes(group, product);
  if (index >= meshes.size()) {
    return {};
  }
  if (product == "water") {
    return waterArrays(*meshes[index].water);
  }
  if (product == "scatter") {
    return instanceBatches(*meshes[index].scattered);
  }
  return product == "collision" ? collisionFaces(*meshes[index].mesh)
                                : surfaceArrays(meshes[index]);
}

}  // namespace voxelforge::godot
