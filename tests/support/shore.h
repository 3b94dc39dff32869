// A small world with a height map, a sea and a spawn point.
#pragma once

#include <filesystem>
#include <string>

#include "tests/support/temp_dir.h"

namespace voxelforge::test {

/// The ground is at z = -64 + 0.375 x, up to 128 voxels from the axis. So the sea is 16 deep at
/// x = 0, and ends at x = 42.7.
inline constexpr const char* kShore = R"({"schema_version": 1, "name": "Shore", "seed": 7,
  "streaming": {"lod_count": 2, "radius": 2},
  "spawns": [{"name": "beach", "at": [80, 10], "yaw": 150}],
  "strata": [{"height_chunks": 4, "open_sky": true, "water_level": 0.625,
    "params": {"spine": {"radius": 0}}, "ops": [{"op": "heightfield", "ops": [
      {"op": "height_map", "file": "maps/slope.r16", "from": [-128, -128], "to": [128, 128],
       "black": -112, "white": -16}]}]}]})";
inline constexpr double kSeaLevel = -48;

/// The bytes of maps/slope.r16.
inline std::string shoreMap() {
  constexpr int kSide = 16;
  std::string bytes;
  for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
    bytes.append(2, static_cast<char>(pixel % kSide * 17));
  }
  return bytes;
}

/// Writes the world and its map, and gives the world file's path.
inline std::string writeShore(const TempDir& directory) {
  std::filesystem::create_directories(directory.file("maps"));
  directory.write("maps/slope.r16", shoreMap());
  return directory.write("shore.json", kShore);
}

}  // namespace voxelforge::test
