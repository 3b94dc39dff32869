// Tiles of a WorldView.
#include "VoxelForgeCore/world.h"
#include "math/hash.h"
#include "math/tile_keys.h"
#include "mesh/bytes.h"
#include "mesh/remesh.h"
#include "mesh/surface_bytes.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

void addDiagnosticHashes(const TileSurface& surface, std::span<const float> densities,
                         TileMesh& mesh) {
  mesh.densityHash = hashBytes(bytesOf(densities));
  mesh.topologyHash = hashBytes(bytesOf(std::span(mesh.indices)));
  mesh.payloadHash = hashBytes(packSurface(surface));
  std::vector<float> geometry;
  for (const auto& [position, normal, uv, color] : mesh.vertices) {
    geometry.insert(geometry.end(),
                    {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y});
  }
  mesh.viewerMeshHash = hashBytes(bytesOf(std::span(geometry)), mesh.topologyHash);
}

}  // namespace

std::optional<TileSurface> WorldView::generateSurface(const TileKey& key,
                                                      const TileGenerationOptions& options,
                                                      std::string& error) const {
  if (!isValidTile(key)) {
    error = describeInvalidTile(key);
    return std::nullopt;
  }
  Sampler source = sampler(key, options.reference);
  return remeshSurface(key, source);
}

std::optional<TileMesh> WorldView::generateTile(const TileKey& key,
                                                const TileGenerationOptions& options,
                                                std::string& error) const {
  const std::optional<TileSurface> surface = generateSurface(key, options, error);
  if (!surface) {
    return std::nullopt;
  }
  TileMesh mesh = buildMesh(*surface, snapshot_.configuration().palette);
  if (options.hashDensity || options.captureDensitySamples) {
    Sampler source = sampler(key, options.reference);
    const std::span<const float> densities =
        source.sample(source.pointsOf(latticeOf(key)), kDensity).density;
    if (options.hashDensity) {
      addDiagnosticHashes(*surface, densities, mesh);
    }
    if (options.captureDensitySamples) {
      mesh.densitySamples.assign(densities.begin(), densities.end());
    }
  }
  return mesh;
}

}  // namespace VoxelForgeCore
