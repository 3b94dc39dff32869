// Maps and a stamp for any path. Golden hashes depend on them, so they use only integers.
#pragma once

#include <algorithm>

#include "VoxelForgeCore/world_sources.h"
#include "asset/stamp_grid.h"
#include "math/hash.h"

namespace VoxelForgeCore::testing {

class ExampleFiles final : public WorldFiles {
 public:
  /// Of 8 bits: a gentle slope, with a cliff on one side and rough ground on another.
  std::optional<HeightImage> readHeights(const std::string&, int, std::string&) override {
    HeightImage image{41, 29};
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const int rough = y < 8 ? static_cast<int>(detail::hashWords(0, x, y) % 40) : 0;
        image.pixels.push_back(
            static_cast<std::uint16_t>(257 * (60 + (x + 2 * y) / 7 + (x > 30 ? 90 : 0) + rough)));
      }
    }
    return image;
  }

  std::optional<ColorImage> readColors(const std::string&, std::string&) override {
    ColorImage image{13, 17};
    for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
      const auto channel = [&](int index) {
        return static_cast<std::uint8_t>(detail::hashWords(1, pixel, index) % 160);
      };
      image.pixels.push_back({channel(0), channel(1), channel(2), 255});
    }
    return image;
  }

  /// A ball in two materials, which the faces of its box cut.
  std::optional<Stamp> readStamp(const std::string&, std::string&) override {
    detail::StampGrid grid{{-15, -12, -20}, {31, 25, 41}};
    for (int z = -20; z <= 20; ++z) {
      for (int y = -12; y <= 12; ++y) {
        for (int x = -15; x <= 15; ++x) {
          grid.densities.push_back(static_cast<std::int16_t>(std::clamp(
              (x * x + y * y + z * z - 290) * 120, -detail::kStampUnits, detail::kStampUnits)));
          grid.materials.push_back(x + z > 0 ? 3 : 6);
        }
      }
    }
    return grid.pack();
  }
};

}  // namespace VoxelForgeCore::testing
