#include "asset/material_labels.h"

#include <algorithm>

#include "json/reader.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

constexpr int kFullChannel = 255;
constexpr int kAlpha = 3;

/// Finds the material with the highest score, and the best score of any other.
class Contest {
 public:
  void enter(int material, int score) {
    if (material != winner_) {
      second_ = greater(second_, lesser(score, best_));
    }
    winner_ = score > best_ ? material : winner_;
    best_ = greater(best_, score);
  }

  int winner() const { return winner_; }
  int best() const { return best_; }
  int lead() const { return best_ - second_; }

 private:
  static constexpr int kLowest = -(1 << 20);

  int winner_ = kNoMaterial;
  int best_ = kLowest;
  int second_ = kLowest;
};

MaterialLabel labelOf(const Contest& contest, int fullLead) {
  return {contest.winner(), clampTo(contest.lead() * MaterialLabel::kGreatestLead / fullLead, 1,
                                    MaterialLabel::kGreatestLead)};
}

MaterialLabel labelByChannel(const Rgba& pixel, std::span<const LegendEntry> legend) {
  Contest contest;
  int leftOver = kFullChannel;
  for (const auto& [key, material] : legend) {
    const int weight = pixel[key - LegendEntry::kFirstChannel];
    contest.enter(material, weight);
    leftOver -= weight;
  }
  contest.enter(kNoMaterial, greater(leftOver, 0));
  return labelOf(contest, kFullChannel);
}

MaterialLabel labelByColor(const Rgba& pixel, std::span<const LegendEntry> legend) {
  if (pixel[kAlpha] <= kFullChannel / 2) {
    return {kNoMaterial, MaterialLabel::kGreatestLead};
  }
  Contest contest;
  for (const auto& [key, material] : legend) {
    contest.enter(material, -std::abs(pixel[0] - (key >> 16)) -
                                std::abs(pixel[1] - (key >> 8 & kFullChannel)) -
                                std::abs(pixel[2] - (key & kFullChannel)));
  }
  // The lead is a share of the distances to both colours, so an antialiased edge keeps its place.
  return labelOf(contest, greater(contest.lead() - 2 * contest.best(), 1));
}

}  // namespace

Map labelMaterials(const ColorImage& image, std::span<const LegendEntry> legend) {
  const auto isOpaque = [](const Rgba& pixel) { return pixel[kAlpha] == kFullChannel; };
  if (legend.size() > 1 && legend.back().key == LegendEntry::kFirstChannel + kAlpha &&
      std::ranges::all_of(image.pixels, isOpaque)) {
    throw InputError("", "it is opaque, so the material of its alpha channel would cover the rest");
  }
  const auto label = legend.front().isChannel() ? labelByChannel : labelByColor;
  Map map{image.width, image.height, std::vector<std::uint16_t>(image.pixels.size())};
  for (std::size_t index = 0; index < image.pixels.size(); ++index) {
    const bool isRepeat = index > 0 && image.pixels[index] == image.pixels[index - 1];
    map.pixels[index] =
        isRepeat ? map.pixels[index - 1] : label(image.pixels[index], legend).pixel();
  }
  return map;
}

}  // namespace VoxelForgeCore::detail
