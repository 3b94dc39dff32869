#include "VoxelForgeCore/tile_codec.h"

#include <zstd.h>

#include <algorithm>
#include <new>
#include <numeric>

#include "math/hash.h"
#include "mesh/bytes.h"
#include "mesh/surface_bytes.h"
#include "mesh/tile_keys.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr std::string_view kMagic = "VFT";
constexpr std::uint8_t kVersion = 1;
constexpr int kCompressionLevel = 1;

[[noreturn]] void refuse(const std::string& cause) { throw InputError("tile payload", cause); }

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
      refuse("it has more seam triangles than triangles");
    }
    groups.skirtTriangleCount += counts[0] + counts[1] + counts[2];
  };
  readSeams(groups.groundSeamTriangleCounts, groups.groundTriangleCount);
  readSeams(groups.ceilingSeamTriangleCounts, groups.ceilingTriangleCount);
  const std::uint64_t indices =
      3 * (std::uint64_t{groups.groundTriangleCount} + groups.ceilingTriangleCount);
  if (reader.rest().size() != std::uint64_t{groups.surfaceVertexCount} * sizeof(MeshVertex) +
                                  indices * sizeof(std::uint32_t)) {
    refuse("its length does not fit its counts of vertices and triangles");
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
    refuse("an index names no vertex");
  }
  for (const auto& [position, normal, uv, color] : mesh.vertices) {
    if (!std::isfinite(dot(position, position) + dot(normal, normal) + uv.x + uv.y)) {
      refuse("a vertex is not finite");
    }
  }
  return mesh;
}

void appendCompact(const TileSurface& surface, std::string& bytes) {
  const std::string packed = packSurface(surface);
  if (packed.empty()) {
    return;
  }
  std::string frame(ZSTD_compressBound(packed.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), packed.data(), packed.size(), kCompressionLevel);
  // With room for the worst case, only its own allocation can fail.
  if (ZSTD_isError(size) != 0) {
    throw std::bad_alloc();
  }
  bytes.append(frame, 0, size);
}

std::string decompress(std::string_view frame) {
  if (frame.empty()) {
    return {};
  }
  // The library's two error values are both past the limit.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxPackedSurfaceBytes) {
    refuse("its zstd frame does not state a size that a tile can have");
  }
  std::string packed(size, '\0');
  if (ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size() ||
      ZSTD_decompress(packed.data(), packed.size(), frame.data(), frame.size()) != size) {
    refuse("its zstd frame is damaged or padded");
  }
  return packed;
}

TileMesh decode(std::string_view payload, const Palette& palette) {
  ByteReader whole(payload);
  if (whole.take(kMagic.size()) != kMagic) {
    refuse("it does not start as a tile does");
  }
  if (const auto version = whole.read<std::uint8_t>(); version != kVersion) {
    refuse("its version is " + std::to_string(version) + ", and this build reads version " +
           std::to_string(kVersion));
  }
  ByteReader reader(
      whole.take(greater(whole.rest().size(), sizeof(std::uint64_t)) - sizeof(std::uint64_t)));
  if (whole.read<std::uint64_t>() !=
      hashBytes(payload.substr(0, payload.size() - sizeof(std::uint64_t)))) {
    refuse("its checksum is wrong, so it is damaged, cut short or padded");
  }

  const auto encoding = static_cast<TileEncoding>(reader.read<std::uint16_t>());
  const auto lod = reader.read<std::uint16_t>();
  const TileKey key{reader.read<Vec3i>(), lod};
  const auto hash = reader.read<std::uint64_t>();
  if (!isValidTile(key)) {
    refuse(describeInvalidTile(key));
  }
  if (encoding == TileEncoding::plain) {
    TileMesh mesh = readPlain(reader, key);
    mesh.hash = hash;
    return mesh;
  }
  if (encoding != TileEncoding::compact) {
    refuse("its encoding is unknown");
  }
  const TileSurface surface = unpackSurface(decompress(reader.rest()), key);
  if (surface.hash != hash) {
    refuse("its content does not have the hash that it states");
  }
  return buildMesh(surface, palette);
}

}  // namespace

std::string encodeTile(const TileSurface& surface, TileEncoding encoding, const Palette& palette) {
  std::string bytes(kMagic);
  appendBytes(bytes, kVersion, static_cast<std::uint16_t>(encoding),
              static_cast<std::uint16_t>(surface.key.lod), surface.key.coordinate, surface.hash);
  if (encoding == TileEncoding::plain) {
    appendPlain(buildMesh(surface, palette), bytes);
  } else {
    appendCompact(surface, bytes);
  }
  appendBytes(bytes, hashBytes(bytes));
  bytes.shrink_to_fit();
  return bytes;
}

std::optional<TileMesh> decodeTile(std::string_view payload, const Palette& palette,
                                   std::string& error) {
  return reportErrors(error, [&] { return decode(payload, palette); });
}

}  // namespace VoxelForgeCore
