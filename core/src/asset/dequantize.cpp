// A gentle slope is stored as terraces. The true ground crosses the edge of each at half a level,
// so a pixel's height is interpolated between the nearest edge above it and the nearest below, as
// between contour lines. A little blur then takes out the rounding that is left on steep ground.
#include "asset/dequantize.h"

#include <algorithm>
#include <array>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {
namespace {

/// The step between two 8-bit levels, on the 16-bit scale.
constexpr int kLevel = 257;
constexpr int kHalfLevel = kLevel / 2;
/// Chamfer distances: the lengths of a straight and a diagonal step, and the greatest distance.
constexpr int kStraightStep = 10;
constexpr int kDiagonalStep = 14;
constexpr int kNoEdge = UINT16_MAX;
/// A summit or a plain has an edge on one side only. It levels out over this distance.
constexpr int kEasingDistance = 8 * kStraightStep;
constexpr int kBlurCount = 4;

/// For each pixel, how far it is to where its own terrace meets one that is `rise` higher.
std::vector<std::uint16_t> distancesToEdge(const Map& map, int rise) {
  std::vector<std::uint16_t> distances(map.pixels.size(), kNoEdge);
  const auto relax = [&](std::ptrdiff_t pixel, std::ptrdiff_t neighbour, int step) {
    const int difference = map.pixels[neighbour] - map.pixels[pixel];
    const int onward = difference == 0 ? distances[neighbour] + step : kNoEdge;
    distances[pixel] = static_cast<std::uint16_t>(
        lesser<int>(distances[pixel], difference == rise ? step / 2 : onward));
  };
  // A sweep finds only the edges on the side that it comes from. So the second sweep finds the
  // other edges, and the third carries their distances forward.
  for (const int way : {1, -1, 1}) {
    const std::ptrdiff_t rowStep = std::ptrdiff_t{way} * map.width;
    std::ptrdiff_t first = way > 0 ? 0 : std::ssize(distances) - 1;
    for (int y = 0; y < map.height; ++y, first += rowStep) {
      for (std::ptrdiff_t x = 0, pixel = first; x < map.width; ++x, pixel += way) {
        if (x > 0) {
          relax(pixel, pixel - way, kStraightStep);
        }
        if (y > 0) {
          relax(pixel, pixel - rowStep, kStraightStep);
          relax(pixel, pixel - rowStep - (x > 0 ? way : 0), kDiagonalStep);
          relax(pixel, pixel - rowStep + (x + 1 < map.width ? way : 0), kDiagonalStep);
        }
      }
    }
  }
  return distances;
}

/// How far the ground lies above its terrace's level.
int offsetBetweenEdges(int toHigher, int toLower) {
  if (toHigher != kNoEdge && toLower != kNoEdge) {
    return kHalfLevel * (toLower - toHigher) / (toLower + toHigher);
  }
  const auto pull = [](int distance) { return greater(kEasingDistance - distance, 0); };
  return kHalfLevel * (pull(toHigher) - pull(toLower)) / kEasingDistance;
}

/// One pass of a 3 x 3 binomial filter, kept within half a level of the stored height. A pixel that
/// it would move by more than a level is beside a cliff, and is left alone.
void blurWithinLevels(const Map& stored, std::vector<std::uint16_t>& heights) {
  const std::size_t width = stored.width;
  std::vector<int> above(width);
  std::vector<int> sums(width);
  for (int y = 0; y < stored.height; ++y) {
    std::uint16_t* const row = &heights[y * width];
    const std::uint16_t* const levels = &stored.pixels[y * width];
    const bool isOuterRow = y == 0 || y + 1 == stored.height;
    for (std::size_t x = 0; x < width; ++x) {
      sums[x] = isOuterRow ? 4 * row[x] : above[x] + 2 * row[x] + row[x + width];
      above[x] = row[x];
    }
    for (std::size_t x = 0; x < width; ++x) {
      const bool isOuter = x == 0 || x + 1 == width;
      const int sum = isOuter ? 4 * sums[x] : sums[x - 1] + 2 * sums[x] + sums[x + 1];
      const int offset = (sum + 8) / 16 - levels[x];
      const int blurred = levels[x] + clampTo(offset, -kHalfLevel, kHalfLevel);
      row[x] = std::abs(offset) > kLevel
                   ? row[x]
                   : static_cast<std::uint16_t>(clampTo(blurred, 0, UINT16_MAX));
    }
  }
}

}  // namespace

void dequantize(Map& heights) {
  if (!std::ranges::all_of(heights.pixels, [](int pixel) { return pixel % kLevel == 0; })) {
    return;
  }
  const std::vector<std::uint16_t> toLower = distancesToEdge(heights, -kLevel);
  // To save memory, each distance is replaced by the height that it gives.
  std::vector<std::uint16_t> smooth = distancesToEdge(heights, kLevel);
  for (std::size_t pixel = 0; pixel < smooth.size(); ++pixel) {
    smooth[pixel] = static_cast<std::uint16_t>(heights.pixels[pixel] +
                                               offsetBetweenEdges(smooth[pixel], toLower[pixel]));
  }
  for (int pass = 0; pass < kBlurCount; ++pass) {
    blurWithinLevels(heights, smooth);
  }
  heights.pixels = std::move(smooth);
}

}  // namespace VoxelForgeCore::detail
