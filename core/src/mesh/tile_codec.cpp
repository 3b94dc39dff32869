#include "VoxelForgeCore/tile_codec.h"

#include <algorithm>
#include <numeric>

#include "mesh/bytes.h"
#include "mesh/payload.h"
#include "mesh/surface_bytes.h"
#include "mesh/surface_compressor.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr int kCompressionLevel = 1;

void appendPlain(const TileMesh& mesh, std::string& bytes) {
  const MeshGroups& groups = mesh.groups;
  appendBytes(bytes, groups.surfaceVertexCount, groups.groundTriangleCount,
              groups.ceilingTriangleCount, groups.groundSeamTriangleCounts,
              groups.ceilingSeamTriangleCounts);
  const auto appendAll = [&](auto member) {
    for (const MeshVertex& vertex : mesh.vertices) {
      appendBytes(bytes, vertex.*member);
    }
  };
  appendAll(&MeshVertex::position);
  appendAll(&MeshVertex::normal);
  appendAll(&MeshVertex::uv);
  appendAll(&MeshVertex::color);
  bytes += bytesOf(std::span(mesh.indices));
}

TileMesh readPlain(ByteReader& reader, const TileKey& key) {
  TileMesh mesh{key};
  MeshGroups& groups = mesh.groups;
  groups.surfaceVertexCount = reader.read<std::uint32_t>();
  groups.groundTriangleCount = reader.read<std::uint32_t>();
  groups.ceilingTriangleCount = reader.read<std::uint32_t>();
  const auto readSeams = [&](std::array<std::uint32_t, 3>& counts, std::uint32_t run) {
    counts = reader.read<std::array<std::uint32_t, 3>>();
    if (std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) > run) {
      refusePayload("it has more seam triangles than triangles");
    }
    groups.skirtTriangleCount += counts[0] + counts[1] + counts[2];
  };
  readSeams(groups.groundSeamTriangleCounts, groups.groundTriangleCount);
  readSeams(groups.ceilingSeamTriangleCounts, groups.ceilingTriangleCount);
  const std::uint64_t indices =
      3 * (std::uint64_t{groups.groundTriangleCount} + groups.ceilingTriangleCount);
  if (reader.rest().size() != std::uint64_t{groups.surfaceVertexCount} * sizeof(MeshVertex) +
                                  indices * sizeof(std::uint32_t)) {
    refusePayload("its length does not fit its counts of vertices and triangles");
  }

  mesh.vertices.resize(groups.surfaceVertexCount);
  const auto readAll = [&]<typename T>(T MeshVertex::* member) {
    for (MeshVertex& vertex : mesh.vertices) {
      vertex.*member = reader.read<T>();
    }
  };
  readAll(&MeshVertex::position);
  readAll(&MeshVertex::normal);
  readAll(&MeshVertex::uv);
  readAll(&MeshVertex::color);
  mesh.indices.resize(indices);
  std::ranges::generate(mesh.indices, [&] { return reader.read<std::uint32_t>(); });

  if (std::ranges::any_of(mesh.indices,
                          [&](std::uint32_t index) { return index >= mesh.vertices.size(); })) {
    refusePayload("an index names no vertex");
  }
  for (const auto& [position, normal, uv, color] : mesh.vertices) {
    if (!std::isfinite(dot(position, position) + dot(normal, normal) + uv.x + uv.y)) {
      refusePayload("a vertex is not finite");
    }
  }
  return mesh;
}

TileMesh meshIn(const Payload& payload, const Palette& palette, SurfaceCompressor& compressor) {
  if (payload.encoding == TileEncoding::plain) {
    ByteReader reader(payload.body);
    TileMesh mesh = readPlain(reader, payload.key);
    mesh.hash = payload.hash;
    return mesh;
  }
  if (payload.encoding != TileEncoding::compact) {
    refusePayload("its encoding is unknown");
  }
  return buildMesh(unpackSurface(compressor.decompress(payload), payload.key), palette);
}

}  // namespace

std::string encodeTile(const TileSurface& surface, TileEncoding encoding, const Palette& palette) {
  std::string body;
  if (encoding == TileEncoding::plain) {
    appendPlain(buildMesh(surface, palette), body);
  } else {
    body = SurfaceCompressor().compress(packSurface(surface), kCompressionLevel);
  }
  return writePayload(kWholeTile, {encoding, surface.key, surface.hash, body});
}

std::optional<TileMesh> decodeTile(std::string_view payload, const Palette& palette,
                                   std::string& error) {
  return TileDecoder().decode(payload, palette, error);
}

TileDecoder::TileDecoder() : compressor_(std::make_unique<SurfaceCompressor>()) {}
TileDecoder::~TileDecoder() = default;

std::optional<TileMesh> TileDecoder::decode(std::string_view payload, const Palette& palette,
                                            std::string& error) {
  return reportErrors(
      error, [&] { return meshIn(readPayload(kWholeTile, payload), palette, *compressor_); });
}

}  // namespace VoxelForgeCore
