// Models as the text of OBJ files, in metres with y up.
#pragma once

#include <cmath>
#include <numbers>
#include <string>

namespace voxelforge::test {

/// A ball about the origin, of about 4 x `rings` x `rings` triangles.
inline std::string ballObj(double radius, int rings) {
  std::string text;
  const int around = 2 * rings;
  for (int ring = 0; ring <= rings; ++ring) {
    for (int step = 0; step < around; ++step) {
      const double down = std::numbers::pi * ring / rings;
      const double turn = std::numbers::pi * step / rings;
      const double across = ring % rings == 0 ? 0 : radius * std::sin(down);
      text += "v " + std::to_string(across * std::cos(turn)) + " " +
              std::to_string(radius * std::cos(down)) + " " +
              std::to_string(across * std::sin(turn)) + "\n";
    }
  }
  for (int ring = 0; ring < rings; ++ring) {
    for (int step = 0; step < around; ++step) {
      const auto corner = [&](int down, int on) {
        return " " + std::to_string((ring + down) * around + (step + on) % around + 1);
      };
      text += "f" + corner(0, 0) + corner(0, 1) + corner(1, 1) + corner(1, 0) + "\n";
    }
  }
  return text;
}

}  // namespace voxelforge::test
