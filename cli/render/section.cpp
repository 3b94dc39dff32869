// Cross-sections, drawn from one density sample for each pixel.
#include <algorithm>
#include <array>
#include <cmath>

#include "cli/jobs/parallel.h"
#include "cli/render/views.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

const Light kAir{0.012f, 0.014f, 0.02f};
const Light kWater{0.02f, 0.16f, 0.42f};
/// Pixels are sampled in squares, since the field is quickest over points that lie close together.
constexpr int kPatchPixels = 64;
/// Materials are asked for this far apart, and at every pixel only where they change.
constexpr int kMaterialStep = 4;

class SectionPainter {
 public:
  SectionPainter(const RenderJob& job, const Section& section)
      : view_(job.source.view()),
        world_(job.source.configuration()),
        section_(section),
        densities_(job.size),
        coarseMaterials_(
            {job.size.width / kMaterialStep + 2, job.size.height / kMaterialStep + 2}) {
    for (const Material& material : world_.palette) {
      colors_[material.id] = toLight(material.color);
    }
    const int columns = (job.size.width + kPatchPixels - 1) / kPatchPixels;
    const int rows = (job.size.height + kPatchPixels - 1) / kPatchPixels;
    const std::size_t patches = static_cast<std::size_t>(columns) * rows;
    parallelFor("sampling", patches, job.threads, [&](std::size_t patch) {
      samplePatch(static_cast<int>(patch) % columns * kPatchPixels,
                  static_cast<int>(patch) / columns * kPatchPixels);
    });
    parallelFor("materials", coarseMaterials_.height(), job.threads, [&](std::size_t row) {
      const int y = static_cast<int>(row);
      for (int x = 0; x < coarseMaterials_.width(); ++x) {
        coarseMaterials_.at(x, y) =
            view_.materialAt(positionOf(x * kMaterialStep, y * kMaterialStep));
      }
    });
  }

  Light paint(int x, int y) const {
    // Density over its slope estimates the distance to the surface, in pixels.
    const float slope =
        std::hypot(density(x + 1, y) - density(x - 1, y), density(x, y + 1) - density(x, y - 1)) /
        2;
    const float pixelsInRock = -density(x, y) / std::max(slope, 1e-6f);
    const bool showsAir = pixelsInRock < 0.5f;
    const Light open = showsAir && view_.snapshot().waterLevelAt(positionOf(x, y)) ? kWater : kAir;
    if (pixelsInRock < -0.5f) {
      return open;
    }
    const float rim = std::clamp(1.5f - pixelsInRock / 2, 0.0f, 1.0f);
    const Light rock = colors_[materialAt(x, y)] * (0.85f + 0.6f * rim) + 0.02f;
    return glm::mix(open, rock, std::min(pixelsInRock + 0.5f, 1.0f));
  }

 private:
  Vec3d positionOf(int x, int y) const {
    const double voxelsPerPixel = section_.widthVoxels / densities_.width();
    Vector position = section_.centre;
    position[section_.axis == 0 ? 1 : 0] += (x - (densities_.width() - 1) * 0.5) * voxelsPerPixel;
    position[section_.axis == 2 ? 1 : 2] -= (y - (densities_.height() - 1) * 0.5) * voxelsPerPixel;
    return toPosition(position);
  }

  void samplePatch(int left, int top) {
    const int width = std::min(kPatchPixels, densities_.width() - left);
    const int height = std::min(kPatchPixels, densities_.height() - top);
    std::vector<Vec3d> positions;
    for (int index = 0; index < width * height; ++index) {
      positions.push_back(positionOf(left + index % width, top + index / width));
    }
    const std::vector<float> values = view_.densitiesAt(positions);
    for (int index = 0; index < width * height; ++index) {
      densities_.at(left + index % width, top + index / width) = values[index];
    }
  }

  float density(int x, int y) const {
    return densities_.at(std::clamp(x, 0, densities_.width() - 1),
                         std::clamp(y, 0, densities_.height() - 1));
  }

  std::uint8_t materialAt(int x, int y) const {
    const auto corner = [&](int right, int down) {
      return coarseMaterials_.at(x / kMaterialStep + right, y / kMaterialStep + down);
    };
    const std::uint8_t first = corner(0, 0);
    const bool uniform = corner(1, 0) == first && corner(0, 1) == first && corner(1, 1) == first;
    return uniform ? first : view_.materialAt(positionOf(x, y));
  }

  const WorldView& view_;
  const WorldConfiguration& world_;
  Section section_;
  Grid<float> densities_;
  Grid<std::uint8_t> coarseMaterials_;
  std::array<Light, 256> colors_{};
};

}  // namespace

Image renderSection(const RenderJob& job, const Section& section) {
  const SectionPainter painter(job, section);
  Image image(job.size);
  parallelFor("painting", image.height(), job.threads, [&](std::size_t row) {
    for (int x = 0; x < image.width(); ++x) {
      image.at(x, static_cast<int>(row)) = painter.paint(x, static_cast<int>(row));
    }
  });
  return image;
}

}  // namespace voxelforge::cli
