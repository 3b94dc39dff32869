#include "pieces.h"

#include <algorithm>
#include <set>

#include "products.h"

namespace voxelforge::godot {

Variant pieceArrays(const VfMesh& mesh) {
  std::vector<VfVertex> vertices(mesh.vertices, mesh.vertices + mesh.vertexCount);
  std::vector<std::uint32_t> indices(mesh.indices, mesh.indices + mesh.indexCount);
  std::vector<VfMaterialWeights> weights;
  weights.reserve(vertices.size());
  for (const VfVertex& vertex : vertices) {
    const std::uint8_t id = vertex.material;
    weights.push_back({{id, id, id, id}, {255, 0, 0, 0}});
  }
  // A triangle's corners must all list the same material ids, so a triangle whose corners differ in
  // material gets its own vertices.
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    const auto idAt = [&](std::size_t corner) {
      return mesh.vertices[mesh.indices[first + corner]].material;
    };
    if (idAt(0) == idAt(1) && idAt(0) == idAt(2)) {
      continue;
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      VfMaterialWeights mixed = {{idAt(0), idAt(1), idAt(2), idAt(0)}, {}};
      mixed.weights[std::ranges::find(mixed.materials, idAt(corner)) - mixed.materials] = 255;
      weights.push_back(mixed);
      indices[first + corner] = static_cast<std::uint32_t>(vertices.size());
      vertices.push_back(mesh.vertices[mesh.indices[first + corner]]);
    }
  }
  return meshArrays({vertices.data(), indices.data(), static_cast<std::uint32_t>(vertices.size()),
                     mesh.indexCount},
                    weights.data());
}

Variant pieceHull(const VfMesh& mesh) {
  const std::span vertices(mesh.vertices, mesh.vertexCount);
  std::set<const VfVertex*> outermost;
  // Takes the two extreme vertices along each of 48 directions, which point from the centre of a
  // cube to a 4 x 4 grid on three of its faces.
  for (int axis = 0; axis < 3 && !vertices.empty(); ++axis) {
    for (const float across : {-1.0F, -0.33F, 0.33F, 1.0F}) {
      for (const float along : {-1.0F, -0.33F, 0.33F, 1.0F}) {
        const auto [least, most] =
            std::ranges::minmax_element(vertices, {}, [&](const VfVertex& vertex) {
              return vertex.position[axis] + across * vertex.position[(axis + 1) % 3] +
                     along * vertex.position[(axis + 2) % 3];
            });
        outermost.insert({&*least, &*most});
      }
    }
  }
  std::vector<Vector3> points;
  points.reserve(outermost.size());
  for (const VfVertex* vertex : outermost) {
    points.push_back(toYUp(vertex->position, kMetresPerCentimetre));
  }
  return Variant::packed(points);
}

}  // namespace voxelforge::godot
