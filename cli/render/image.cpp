#include "cli/render/image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <stb_image_write.h>
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

#include "cli/source/display.h"

namespace voxelforge::cli {
namespace {

/// As stb_easy_font lays out a corner of one of its rectangles.
struct GlyphCorner {
  float x;
  float y;
  float z;
  std::array<unsigned char, 4> color;
};

template <typename Paint>
void paintRectangle(Image& image, int left, int top, int right, int bottom, const Paint& paint) {
  for (int y = top; y < std::min(bottom, image.height()); ++y) {
    for (int x = left; x < std::min(right, image.width()); ++x) {
      paint(image.at(x, y));
    }
  }
}

unsigned char toSrgb(float light) {
  light = std::clamp(light, 0.0f, 1.0f);
  const float level =
      light <= 0.0031308f ? light * 12.92f : 1.055f * std::pow(light, 1 / 2.4f) - 0.055f;
  return static_cast<unsigned char>(std::lround(level * 255));
}

}  // namespace

Light toLight(const VoxelForgeCore::Color& color) {
  return {linearLight(color.r), linearLight(color.g), linearLight(color.b)};
}

void paste(Image& image, const Image& part, int left, int top) {
  for (int y = 0; y < part.height(); ++y) {
    std::copy_n(&part.at(0, y), part.width(), &image.at(left, top + y));
  }
}

void addCaption(Image& image, std::string text) {
  constexpr int kMargin = 4;
  constexpr int kLineHeight = 9;
  constexpr std::size_t kMostRectanglesPerLetter = 16;
  const int width = stb_easy_font_width(text.data()) + 2 * kMargin;
  paintRectangle(image, 0, 0, width, kLineHeight + 2 * kMargin,
                 [](Light& pixel) { pixel *= 0.1f; });

  std::vector<std::array<GlyphCorner, 4>> strokes(text.size() * kMostRectanglesPerLetter);
  strokes.resize(stb_easy_font_print(kMargin, kMargin, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(std::span(strokes).size_bytes())));
  for (const auto& corners : strokes) {
    paintRectangle(image, static_cast<int>(corners[0].x), static_cast<int>(corners[0].y),
                   static_cast<int>(corners[2].x), static_cast<int>(corners[2].y),
                   [](Light& pixel) { pixel = Light(0.9f); });
  }
}

std::string encodePng(const Image& image) {
  Grid<std::array<unsigned char, 3>> pixels({image.width(), image.height()});
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Light& light = image.at(x, y);
      pixels.at(x, y) = {toSrgb(light.r), toSrgb(light.g), toSrgb(light.b)};
    }
  }
  std::string bytes;
  const auto append = [](void* context, void* data, int size) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, image.width(), image.height(), 3, &pixels.at(0, 0),
                             0) == 0) {
    throw Failure("cannot encode the picture as PNG");
  }
  return bytes;
}

}  // namespace voxelforge::cli
