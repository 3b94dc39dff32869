// Like bytes stand together, each as its difference from the one before, which compresses well.
#include "mesh/surface_bytes.h"

#include "math/hash.h"
#include "mesh/bytes.h"
#include "mesh/sites.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::size_t kRows = kSide * kSide;
constexpr std::size_t kRowBytes = 5;

enum Plane { kFraction, kNormalU, kNormalV, kMaterialId, kCeiling, kWholeVoxels, kPlanes };

}  // namespace

std::string packSurface(const TileSurface& surface) {
  const std::size_t count = surface.crossings.size();
  if (count == 0) {
    return {};
  }
  std::string bytes(kRows * kRowBytes + count * kPlanes, '\0');
  std::uint64_t previousRow = 0;
  for (std::size_t row = 0; row < kRows; ++row) {
    const std::uint64_t change = surface.solidRows[row] ^ previousRow;
    std::memcpy(&bytes[row * kRowBytes], &change, kRowBytes);
    previousRow = surface.solidRows[row];
  }
  char* const planes = &bytes[kRows * kRowBytes];
  const EdgeCrossing* const crossings = surface.crossings.data();
  EdgeCrossing previous;
  for (std::size_t i = 0; i < count; ++i) {
    const EdgeCrossing crossing = crossings[i];
    planes[kFraction * count + i] = static_cast<char>(crossing.offsetQ);
    planes[kNormalU * count + i] = static_cast<char>(crossing.normal[0] - previous.normal[0]);
    planes[kNormalV * count + i] = static_cast<char>(crossing.normal[1] - previous.normal[1]);
    planes[kMaterialId * count + i] = static_cast<char>(crossing.material - previous.material);
    planes[kCeiling * count + i] = crossing.ceiling ? 1 : 0;
    planes[kWholeVoxels * count + i] = static_cast<char>(crossing.offsetQ >> 8);
    previous = crossing;
  }
  return bytes;
}

TileSurface unpackSurface(std::string_view bytes, const TileKey& key) {
  TileSurface surface{.key = key, .hash = hashOfPacked(bytes, key.lod)};
  if (bytes.empty()) {
    return surface;
  }
  ByteReader reader(bytes);
  std::uint64_t row = 0;
  for (std::size_t index = 0; index < kRows; ++index) {
    std::uint64_t change = 0;
    std::memcpy(&change, reader.take(kRowBytes).data(), kRowBytes);
    if (change > kRowMask) {
      throw InputError("tile payload",
                       "row " + std::to_string(index) + " has signs outside the tile");
    }
    row ^= change;
    surface.solidRows.push_back(row);
  }
  const std::size_t count = SiteList::crossedEdges(surface.solidRows).all().size();
  if (count == 0 || reader.rest().size() != count * kPlanes) {
    throw InputError("tile payload", "its length does not fit the " + std::to_string(count) +
                                         " vertices that its signs call for");
  }
  surface.crossings.reserve(count);
  EdgeCrossing crossing;
  for (std::size_t i = 0; i < count; ++i) {
    const auto byte = [&](Plane plane) {
      return static_cast<std::uint8_t>(reader.rest()[plane * count + i]);
    };
    crossing = {static_cast<std::uint16_t>(byte(kWholeVoxels) << 8 | byte(kFraction)),
                {static_cast<std::int8_t>(crossing.normal[0] + byte(kNormalU)),
                 static_cast<std::int8_t>(crossing.normal[1] + byte(kNormalV))},
                static_cast<std::uint8_t>(crossing.material + byte(kMaterialId)),
                byte(kCeiling) != 0};
    if (byte(kFraction) == 0 || byte(kWholeVoxels) >= 1 << key.lod || byte(kCeiling) > 1 ||
        crossing.normal[0] == -128 || crossing.normal[1] == -128) {
      throw InputError("tile payload", "vertex " + std::to_string(i) + " has a value out of range");
    }
    surface.crossings.push_back(crossing);
  }
  return surface;
}

std::uint64_t hashOfPacked(std::string_view bytes, int lod) {
  return bytes.empty() ? 0 : hashBytes(bytes, static_cast<std::uint64_t>(lod));
}

}  // namespace VoxelForgeCore::detail
