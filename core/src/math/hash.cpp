#include "math/hash.h"

#include <xxhash.h>

#include "VoxelForgeCore/tile.h"

namespace VoxelForgeCore {

std::uint64_t detail::hashBytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string formatHash(std::uint64_t hash) {
  std::string text;
  for (int shift = 60; shift >= 0; shift -= 4) {
    text += "0123456789abcdef"[(hash >> shift) & 15];
  }
  return text;
}

}  // namespace VoxelForgeCore
