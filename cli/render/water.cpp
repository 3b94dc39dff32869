#include "cli/render/water.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/exponential.hpp>

#include "cli/jobs/parallel.h"
#include "cli/render/raster.h"

namespace voxelforge::cli {

using namespace VoxelForgeCore;

Light absorb(const Light& light, double pathVoxels) {
  // Water absorbs red first.
  const Light absorptionPerVoxel{0.05f, 0.018f, 0.013f};
  return glm::mix(kWaterColor, light,
                  glm::exp(-absorptionPerVoxel * static_cast<float>(pathVoxels)));
}

Vector rippleNormal(const Vector& position, double voxelsPerPixel) {
  constexpr int kWaveCount = 14;
  constexpr double kGoldenAngle = 2.399963;
  Vector normal(0, 0, 1);
  double wavelength = 1.5;
  for (int wave = 0; wave < kWaveCount; ++wave) {
    const Vector along(std::cos(wave * kGoldenAngle), std::sin(wave * kGoldenAngle), 0);
    const double clarity = std::clamp(wavelength / (4 * voxelsPerPixel) - 1, 0.0, 1.0);
    // Each wave is bent by those before it, so that they form no lattice.
    const double phase = 6.283 * glm::dot(position, along) / wavelength + 40 * normal.x;
    normal += along * (0.018 * clarity * std::cos(phase));
    wavelength *= 1.37;
  }
  return glm::normalize(normal);
}

Grid<float> rasterizeWater(std::vector<DisplayedTile> water, const Camera& camera, bool fromBelow) {
  if (fromBelow) {
    for (DisplayedTile& tile : water) {
      std::ranges::reverse(tile.indices);
    }
  }
  return rasterize(water, camera, std::nullopt).depths;
}

std::vector<std::vector<float>> waterLevelsAtVertices(std::span<const DisplayedTile> tiles,
                                                      const ResolvedWorldSnapshot& world,
                                                      int threads) {
  std::vector<std::vector<float>> levels(tiles.size());
  parallelFor("water", tiles.size(), threads, [&](std::size_t index) {
    const Vec3i origin = tileOrigin(tiles[index].key);
    for (const MeshVertex& vertex : tiles[index].vertices) {
      const std::optional<double> level = world.waterLevelAt(worldPositionVoxels(origin, vertex));
      levels[index].push_back(level ? static_cast<float>(*level)
                                    : -std::numeric_limits<float>::infinity());
    }
  });
  return levels;
}

}  // namespace voxelforge::cli
