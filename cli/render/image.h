#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "VoxelForgeCore/material.h"

namespace voxelforge::cli {

struct ImageSize {
  int width{};
  int height{};
};

/// A value for each pixel, in rows from the top.
template <typename T>
class Grid {
 public:
  explicit Grid(ImageSize size, T fill = {})
      : size_(size), values_(static_cast<std::size_t>(size.width) * size.height, fill) {}

  int width() const { return size_.width; }
  int height() const { return size_.height; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width() && y < height(); }
  T& at(int x, int y) { return values_[static_cast<std::size_t>(y) * width() + x]; }
  const T& at(int x, int y) const { return values_[static_cast<std::size_t>(y) * width() + x]; }

 private:
  ImageSize size_;
  std::vector<T> values_;
};

/// Linear red, green and blue, where 1 is the display's white.
using Light = glm::vec3;
using Image = Grid<Light>;

Light toLight(const VoxelForgeCore::Color& color);

/// Copies `part` into `image`, where it must fit, with its top left corner at (left, top).
void paste(Image& image, const Image& part, int left, int top);

/// Writes a line of printable ASCII in the top left corner.
void addCaption(Image& image, std::string text);

/// The bytes of an sRGB PNG file.
std::string encodePng(const Image& image);

}  // namespace voxelforge::cli
