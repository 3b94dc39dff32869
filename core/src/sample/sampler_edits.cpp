// Folds brushes into samples and bounds.
#include <algorithm>

#include "edit/fold.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// With so many in their box, scattered points are sorted, so that a brush can find its own.
constexpr std::size_t kManyBrushes = 12;
/// A bound through so many would cost much and prove little.
constexpr std::size_t kTooManyToBound = 64;
/// A reference run applies brushes from this far outside a block too, and so checks their reach.
constexpr std::int32_t kReferenceMarginQ = 8 * kVoxelQ;

}  // namespace

void Sampler::focusOn(const BoxQ& box) {
  if (culling()) {
    brushes_.focusOn(box);
  }
}

std::vector<const IndexedBrush*> Sampler::findBrushes(const BoxQ& box, std::uint64_t after,
                                                      std::size_t most) const {
  return brushes_.find(box, after, most);
}

std::vector<const Brush*> Sampler::activeAmong(std::span<const IndexedBrush* const> found) const {
  std::vector<const Brush*> brushes;
  brushes.reserve(found.size());
  for (const IndexedBrush* indexed : found) {
    if (activity_.isActive(indexed->sequence)) {
      brushes.push_back(&indexed->brush);
    }
  }
  return brushes;
}

std::vector<const Brush*> Sampler::brushesFor(std::span<const IndexedBrush* const> found,
                                              const BoxQ& box) const {
  std::vector<const Brush*> brushes = activeAmong(found);
  for (const Brush& brush : extraBrushes_) {
    if (brush.reach().meets(box)) {
      brushes.push_back(&brush);
    }
  }
  return brushes;
}

Block Sampler::sample(const Points& points, Channels wanted) {
  const BoxQ box = culling() ? points.box : points.box.grown(kReferenceMarginQ);
  auto found = findBrushes(box, 0, culling() ? kManyBrushes : SIZE_MAX);
  PointBins bins(points);
  if (culling() && found.size() == kManyBrushes) {
    bins = PointBins(points, arena());
    found = brushes_.find(bins, box, 0, sequence_, SIZE_MAX);
  }
  const std::vector<const Brush*> brushes = brushesFor(found, box);
  // Where a brush puts its material depends on the density before it.
  if (brushes.empty() ||
      ((wanted & kDensity) == 0 && std::ranges::none_of(brushes, &Brush::placesMaterial))) {
    return generated(points, wanted);
  }
  wanted |= std::ranges::any_of(brushes, &Brush::spares) ? kMaterial : 0;
  const Block block =
      generated(points, wanted | kDensity | (field_.hasUndiggableRock() ? kGuard : 0));
  const GeneratedSamples unedited = std::ranges::any_of(brushes, &Brush::isHeal)
                                        ? GeneratedSamples::copiedFrom(block)
                                        : GeneratedSamples();
  if (culling()) {
    foldBrushes(brushes, bins, block, field_.baseDensity(), unedited);
  } else {
    for (const Brush* brush : brushes) {
      brush->apply(block, field_.baseDensity(), unedited);
    }
  }
  return block;
}

BoxClassification Sampler::classify(const BoxQ& box, std::int32_t columnStepQ) {
  const auto found = findBrushes(box, 0, kTooManyToBound);
  if (found.size() == kTooManyToBound) {
    return BoxClassification::mixed;
  }
  const Range generated = field_.bound(box, workspace_, columnStepQ);
  Range density = generated;
  for (const Brush* brush : brushesFor(found, box)) {
    density = brush->bound(box, density, generated, field_.baseDensity());
    if (field_.hasUndiggableRock()) {
      density.low = lesser(density.low, generated.low);
    }
  }
  return density.high < 0
             ? BoxClassification::allSolid
             : (density.low >= 0 ? BoxClassification::allAir : BoxClassification::mixed);
}

}  // namespace VoxelForgeCore::detail
