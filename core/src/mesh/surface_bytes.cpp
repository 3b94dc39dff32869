// Like bytes stand together, each as its difference from the one before, which compresses well.
#include "mesh/surface_bytes.h"

#include <numeric>

#include "math/for_each.h"
#include "math/hash.h"
#include "mesh/bytes.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::size_t kRows = kSide * kSide;
constexpr std::size_t kRowBytes = 5;

enum Plane { kFraction, kNormalU, kNormalV, kMaterialId, kCeiling, kWholeVoxels, kPlanes };

std::vector<std::uint64_t> unpackRows(std::string_view bytes) {
  std::vector<std::uint64_t> rows(kRows);
  std::uint64_t row = 0;
  for (std::size_t index = 0; index < kRows; ++index) {
    std::uint32_t low;
    std::memcpy(&low, &bytes[index * kRowBytes], sizeof(low));
    const std::uint64_t high = static_cast<std::uint8_t>(bytes[index * kRowBytes + sizeof(low)]);
    if (high > 1) {
      throw InputError("tile payload",
                       "row " + std::to_string(index) + " has signs outside the tile");
    }
    row ^= high << 32 | low;
    rows[index] = row;
  }
  return rows;
}

std::size_t countCrossings(SolidRows rows) {
  std::array<int, kSide> counts{};
  // `forEach` is used because its AVX builds also have an instruction that counts bits.
  forEach(kSide, [&counts, rows](std::size_t z) {
    for (int y = 0; y < kSide; ++y) {
      for (const std::uint64_t crossed : crossedInRow(rows, y, static_cast<int>(z))) {
        counts[z] += std::popcount(crossed);
      }
    }
  });
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

std::vector<EdgeCrossing> unpackCrossings(std::string_view planes, int lod) {
  const std::size_t count = planes.size() / kPlanes;
  std::vector<EdgeCrossing> crossings(count);
  std::uint8_t u = 0;
  std::uint8_t v = 0;
  std::uint8_t material = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto byte = [&](Plane plane) {
      return static_cast<std::uint8_t>(planes[plane * count + i]);
    };
    const int fraction = byte(kFraction);
    const int wholeVoxels = byte(kWholeVoxels);
    const int ceiling = byte(kCeiling);
    u += byte(kNormalU);
    v += byte(kNormalV);
    material += byte(kMaterialId);
    if (fraction == 0 || wholeVoxels >> lod != 0 || ceiling > 1 || u == 128 || v == 128) {
      throw InputError("tile payload", "vertex " + std::to_string(i) + " has a value out of range");
    }
    crossings[i].offsetQ = static_cast<std::uint16_t>(wholeVoxels << 8 | fraction);
    crossings[i].normal[0] = static_cast<std::int8_t>(u);
    crossings[i].normal[1] = static_cast<std::int8_t>(v);
    crossings[i].material = material;
    crossings[i].ceiling = ceiling != 0;
  }
  return crossings;
}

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
  surface.solidRows = unpackRows(reader.take(kRows * kRowBytes));
  const std::size_t count = countCrossings(surface.solidRows);
  if (count == 0 || reader.rest().size() != count * kPlanes) {
    throw InputError("tile payload", "its length does not fit the " + std::to_string(count) +
                                         " vertices that its signs call for");
  }
  surface.crossings = unpackCrossings(reader.rest(), key.lod);
  return surface;
}

std::uint64_t hashOfPacked(std::string_view bytes, int lod) {
  return bytes.empty() ? 0 : hashBytes(bytes, static_cast<std::uint64_t>(lod));
}

}  // namespace VoxelForgeCore::detail
