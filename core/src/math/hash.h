// Hashes and the random streams made from them. Terrain and stored data depend on every bit.
#pragma once

#include <cstdint>
#include <string_view>

namespace VoxelForgeCore::detail {

/// A bijection that spreads each input bit over the whole word (the SplitMix64 finaliser).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Folds integers into a hash, in order.
template <typename... Words>
constexpr std::uint64_t hashWords(std::uint64_t hash, Words... words) {
  ((hash = scramble((hash + 0x9e3779b97f4a7c15) ^ scramble(static_cast<std::uint64_t>(words)))),
   ...);
  return hash;
}

/// XXH3, 64 bits.
std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed = 0);

/// A stream of draws that depends only on its seed. C++ leaves the order of a call's arguments
/// open, so draw once per statement, or inside braces.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(scramble(seed)) {}

  constexpr std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  /// From 0 up to, but not including, 1.
  constexpr double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  constexpr double between(double low, double high) { return low + (high - low) * unit(); }
  constexpr bool chance(double probability) { return unit() < probability; }
  /// From 0 to `count` - 1.
  constexpr int below(int count) { return static_cast<int>(unit() * count); }

 private:
  std::uint64_t state_;
};

}  // namespace VoxelForgeCore::detail
