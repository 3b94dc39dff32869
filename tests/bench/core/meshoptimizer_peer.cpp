#include "tests/bench/core/meshoptimizer_peer.h"

#ifdef VOXELFORGE_HAS_MESHOPTIMIZER

#include <meshoptimizer.h>
#include <zstd.h>

#include <stdexcept>

#include "math/fixed.h"

namespace voxelforge::bench {

using namespace VoxelForgeCore;

constexpr std::size_t kStride = sizeof(QuantisedMesh::Vertex);

QuantisedMesh quantise(const TileSurface& surface) {
  const TileMesh mesh = buildMesh(surface, {});
  QuantisedMesh quantised{.indices = drawIndices(mesh, 0)};
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    const auto along = [&](int axis) {
      const double voxels = mesh.vertices[i].position[axis] / double{kCentimetresPerVoxel};
      return static_cast<std::uint16_t>(detail::toQ(voxels) >> std::max(0, surface.key.lod - 2));
    };
    const EdgeCrossing& crossing = surface.crossings[i];
    quantised.vertices.push_back(
        {{along(0), along(1), along(2)}, crossing.normal, crossing.material, crossing.ceiling});
  }
  return quantised;
}

PeerPayload encodeWithMeshoptimizer(QuantisedMesh& mesh) {
  auto& [vertices, indices] = mesh;
  meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertices.size());
  meshopt_optimizeVertexFetch(vertices.data(), indices.data(), indices.size(), vertices.data(),
                              vertices.size(), kStride);
  std::vector<unsigned char> bytes(meshopt_encodeVertexBufferBound(vertices.size(), kStride) +
                                   meshopt_encodeIndexBufferBound(indices.size(), vertices.size()));
  const std::size_t vertexBytes = meshopt_encodeVertexBuffer(
      bytes.data(), bytes.size(), vertices.data(), vertices.size(), kStride);
  meshopt_encodeIndexVersion(1);
  bytes.resize(vertexBytes + meshopt_encodeIndexBuffer(&bytes[vertexBytes],
                                                       bytes.size() - vertexBytes, indices.data(),
                                                       indices.size()));
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT));
  return {vertices.size(), indices.size(), vertexBytes, std::move(frame)};
}

QuantisedMesh decodeWithMeshoptimizer(const PeerPayload& payload) {
  const auto& [vertexCount, indexCount, vertexBytes, frame] = payload;
  std::vector<unsigned char> bytes(ZSTD_getFrameContentSize(frame.data(), frame.size()));
  QuantisedMesh mesh;
  mesh.vertices.resize(vertexCount);
  mesh.indices.resize(indexCount);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size() ||
      meshopt_decodeVertexBuffer(mesh.vertices.data(), vertexCount, kStride, bytes.data(),
                                 vertexBytes) != 0 ||
      meshopt_decodeIndexBuffer(mesh.indices.data(), indexCount, &bytes[vertexBytes],
                                bytes.size() - vertexBytes) != 0) {
    throw std::runtime_error("meshoptimizer cannot read its own payload");
  }
  return mesh;
}

}  // namespace voxelforge::bench

#endif
