#include "cli/render/occlusion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/vec2.hpp>

namespace voxelforge::cli {
namespace {

constexpr std::size_t kTapsPerPixel = 8;
constexpr ImageSize kShadowMapSize{1536, 1536};

/// A spiral over the unit disc, denser near its centre.
const std::array<glm::dvec2, 4 * kTapsPerPixel> kTaps = [] {
  constexpr double kGoldenAngle = 2.399963;
  std::array<glm::dvec2, 4 * kTapsPerPixel> taps{};
  for (std::size_t index = 0; index < taps.size(); ++index) {
    const auto step = static_cast<double>(index + 1);
    const double radius = std::pow(step / static_cast<double>(taps.size()), 1.3);
    taps[index] = {radius * std::cos(step * kGoldenAngle), radius * std::sin(step * kGoldenAngle)};
  }
  return taps;
}();

}  // namespace

float ambientShare(const Grid<float>& depths, const Camera& camera, int x, int y,
                   const Vector& normal) {
  const double depth = depths.at(x, y);
  const Vector position = camera.rayThrough(x, y).at(depth);
  const double height = depths.height();
  const double radiusPixels =
      std::clamp(8 * camera.pixelsPerVoxel(depth), 0.03 * height, 0.12 * height);
  const double reachVoxels = 1.5 * radiusPixels / camera.pixelsPerVoxel(depth);

  double blocked = 0;
  for (std::size_t tap = (x % 2) + 2 * (y % 2); tap < kTaps.size(); tap += 4) {
    const int tapX = x + static_cast<int>(kTaps[tap].x * radiusPixels);
    const int tapY = y + static_cast<int>(kTaps[tap].y * radiusPixels);
    if (!depths.contains(tapX, tapY) || depths.at(tapX, tapY) == kNoDepth) {
      continue;
    }
    const Vector offset = camera.rayThrough(tapX, tapY).at(depths.at(tapX, tapY)) - position;
    const double distance = glm::length(offset) + 0.02 * reachVoxels;
    // A little rise is only the difference between flat triangles and their smooth normals.
    const double rise = std::max(glm::dot(offset, normal) / distance - 0.12, 0.0);
    blocked += rise * std::clamp(2 - distance / reachVoxels, 0.0, 1.0);
  }
  return static_cast<float>(std::max(1 - 2.4 * blocked / kTapsPerPixel, 0.15));
}

SunShadows::SunShadows(std::span<const DisplayedTile> tiles, const Vector& towardSun,
                       const VoxelForgeCore::VoxelBox& region,
                       const std::optional<VoxelForgeCore::VoxelBox>& clip)
    : camera_(Camera::framing(region, Heading::of(-towardSun), kShadowMapSize)),
      depths_(rasterize(tiles, camera_, clip).depths) {}

float SunShadows::litShare(const Vector& position, const Vector& normal) const {
  // Looking from a little above the surface keeps it from shading itself.
  const double texelVoxels = 1 / camera_.pixelsPerVoxel(0);
  const Vector seen = camera_.project(position + normal * (2.5 * texelVoxels));
  const int left = static_cast<int>(std::floor(seen.x)) - 1;
  const int top = static_cast<int>(std::floor(seen.y)) - 1;
  double lit = 0;
  for (int y = top; y < top + 4; ++y) {
    for (int x = left; x < left + 4; ++x) {
      if (!depths_.contains(x, y) || depths_.at(x, y) > seen.z - texelVoxels) {
        lit += (2 - std::abs(x - seen.x)) * (2 - std::abs(y - seen.y)) / 16;
      }
    }
  }
  return static_cast<float>(lit);
}

}  // namespace voxelforge::cli
