// Random changes never get past a checksum, so each input is decoded as it is, with its checksum
// mended, and with its body compressed and hashed as the encoder would. A patch is applied to a
// fixed base in the same way.
#include <zstd.h>

#include "VoxelForgeCore/tile_codec.h"
#include "load/palette.h"
#include "mesh/bytes.h"
#include "mesh/payload.h"
#include "mesh/sites.h"
#include "mesh/surface_bytes.h"
#include "tests/core/support/worlds.h"
#include "tests/fuzz/target.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

constexpr std::size_t kEncodingOffset = 4;
constexpr std::size_t kLodOffset = 6;
constexpr std::size_t kHashOffset = 20;
constexpr std::size_t kHeaderBytes = 28;
constexpr std::size_t kChecksumBytes = 8;
constexpr std::size_t kSignBytes = kSide * kSide * 5;

std::optional<TileMesh> decode(std::string_view payload) {
  std::string error;
  auto mesh = explained(decodeTile(payload, builtInPalette(), error), error);
  if (!mesh) {
    return mesh;
  }
  const std::size_t vertices = mesh->vertices.size();
  const MeshGroups& groups = mesh->groups;
  require(isValidTile(mesh->key), "the key is valid");
  require(groups.surfaceVertexCount == vertices &&
              mesh->indices.size() ==
                  3 * (std::size_t{groups.groundTriangleCount} + groups.ceilingTriangleCount),
          "the groups count the mesh");
  require(drawIndices(*mesh, 7) == mesh->indices, "with every seam, every triangle is drawn");
  require(drawIndices(*mesh, 0).size() == mesh->indices.size() - 3 * groups.skirtTriangleCount,
          "with no seam, no patch is drawn");
  require(mesh->indices.empty() || std::ranges::max(mesh->indices) < vertices,
          "every index names a vertex");
  return mesh;
}

std::string sealed(std::string payload) {
  appendBytes(payload, hashBytes(payload));
  return payload;
}

/// The COMPACT payload that holds these bytes as its surface.
std::string compactPayload(std::string_view header, std::string_view packed) {
  std::string payload(header.substr(0, kHashOffset));
  appendBytes(payload, hashOfPacked(packed, header[kLodOffset]));
  std::string frame(ZSTD_compressBound(packed.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), packed.data(), packed.size(), 1));
  return sealed(payload + frame);
}

/// A surface with the input's signs, whatever they are, and as many crossings as they call for.
TileSurface surfaceWithSigns(std::string_view packed, int lod) {
  TileSurface surface{.key = {.lod = lod}};
  std::uint64_t row = 0;
  for (std::size_t offset = 0; offset < kSignBytes; offset += 5) {
    std::uint64_t change = 0;
    std::memcpy(&change, &packed[offset], 5);
    surface.solidRows.push_back((row ^= change) & kRowMask);
  }
  Random random(hashBytes(packed));
  forEachCrossing(surface.solidRows, [&](const Vec3i&, int) {
    const std::uint64_t bits = random.bits();
    surface.crossings.push_back({.offsetQ = static_cast<std::uint16_t>(bits % (256 << lod) | 1),
                                 .normal = {static_cast<std::int8_t>((bits >> 16) % 255 - 127),
                                            static_cast<std::int8_t>((bits >> 24) % 255 - 127)},
                                 .material = static_cast<std::uint8_t>(bits >> 40),
                                 .ceiling = bits >> 63 != 0});
  });
  surface.hash = hashOfPacked(packSurface(surface), lod);
  return surface;
}

/// Small balls of rock keep the payloads short. They cut a tile's corner, so they have seams.
TileSurface ballAtCorner(int lod, double radiusCells) {
  World world = airWorld();
  const Vec3d corner{256, 256, lod == 3 ? -256.0 : -128.0};
  edit(world,
       {sphere(EditBrush::Operation::addRock, corner + Vec3d{1, 0, 1}, radiusCells * (1 << lod))});
  return surfaceOf(world, tileAt(corner, lod));
}

const TileSurface& baseSurface() {
  static const TileSurface surface = ballAtCorner(0, 2.6);
  return surface;
}

std::string compactOf(const TileSurface& surface) {
  return encodeTile(surface, TileEncoding::compact, builtInPalette());
}

/// From the fixed base, moved to the target's key.
void checkPatchTo(const TileSurface& target) {
  TileSurface moved = baseSurface();
  moved.key = target.key;
  moved.hash = hashOfPacked(packSurface(moved), moved.key.lod);
  const std::string base = compactOf(moved);
  std::string error;
  const auto patch = encodeTilePatch(base, compactOf(target), error);
  const auto payload = patch ? TileDecoder().applyPatch(base, *patch, error) : std::nullopt;
  const auto mesh = payload ? decode(*payload) : std::nullopt;
  require(mesh && mesh->hash == target.hash, "a patch gives its target");
}

bool applyToBase(std::string_view patch) {
  static const std::string base = compactOf(baseSurface());
  std::string error;
  const auto payload = explained(TileDecoder().applyPatch(base, patch, error), error);
  const auto mesh = payload ? decode(*payload) : std::nullopt;
  require(!mesh ||
              (mesh->key == baseSurface().key && mesh->hash == readPayload(kTilePatch, patch).hash),
          "a patch keeps the key, and gives the hash that it states");
  return mesh.has_value();
}

void checkRoundTrips(const TileSurface& surface) {
  const auto plain = decode(encodeTile(surface, TileEncoding::plain, builtInPalette()));
  const auto compact = decode(compactOf(surface));
  require(plain && compact, "what is encoded decodes");
  require(plain->vertices == compact->vertices && plain->indices == compact->indices &&
              plain->groups == compact->groups && plain->hash == compact->hash,
          "both encodings give one mesh");
  checkPatchTo(surface);
}

bool checkTile(std::string_view input) {
  bool isTaken = decode(input) || applyToBase(input);
  if (input.size() < kHeaderBytes + kChecksumBytes) {
    return isTaken;
  }
  input.remove_suffix(kChecksumBytes);
  const std::string mended = sealed(std::string(input));
  isTaken = isTaken || decode(mended) || applyToBase(mended);
  const std::string_view packed = input.substr(kHeaderBytes);
  if (input[kEncodingOffset] != static_cast<char>(TileEncoding::compact) ||
      packed.size() < kSignBytes) {
    return isTaken;
  }
  if (const auto mesh = decode(compactPayload(input, packed))) {
    const TileSurface surface = unpackSurface(packed, mesh->key);
    require(packSurface(surface) == packed, "a surface has one form");
    checkPatchTo(surface);
    return true;
  }
  // Most changes to the signs call for other crossings, and would never reach the mesher.
  if (packed.size() == kSignBytes) {
    checkRoundTrips(surfaceWithSigns(packed, input[kLodOffset] & 7));
    return true;
  }
  return isTaken;
}

std::vector<std::string> tileSeeds() {
  std::vector<std::string> payloads;
  for (const double radius : {0.5, 2.6, 2.8, 6.0}) {
    std::string error;
    payloads.push_back(
        encodeTilePatch(compactOf(baseSurface()), compactOf(ballAtCorner(0, radius)), error)
            .value());
  }
  for (const int lod : {0, 1, 3}) {
    for (const TileSurface& surface :
         {ballAtCorner(lod, 2.6), TileSurface{.key = tileAt({0, 0, 9000}, lod)}}) {
      const std::string compact = compactOf(surface);
      const std::string open = compact.substr(0, kHeaderBytes) + packSurface(surface);
      payloads.insert(payloads.end(),
                      {encodeTile(surface, TileEncoding::plain, builtInPalette()), compact,
                       sealed(open), sealed(open.substr(0, kHeaderBytes + kSignBytes))});
    }
  }
  return payloads;
}

}  // namespace

FuzzTarget tileTarget() { return {"tile", checkTile, tileSeeds}; }

}  // namespace VoxelForgeCore::testing
