// Folds brushes into samples and bounds.
#include <algorithm>

#include "edit/fold.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// If this many brushes reach a block's box, its scattered points are sorted into bins, so that
/// each brush can find the points that it reaches.
constexpr std::size_t kManyBrushes = 12;
/// A bound through this many brushes would cost much and prove little.
constexpr std::size_t kTooManyToBound = 64;
/// A reference run applies brushes from this far outside a block too, and so checks their reach.
constexpr std::int32_t kReferenceMarginQ = 8 * kVoxelQ;

/// The number of brushes from which the later ones are likely to hide the earlier, so that a
/// backward fold pays. A tunnel puts about a dozen on each point, and is quicker to fold in order.
std::size_t enoughToHide(const Points& points) {
  const Vec3d size = toVoxels(points.box.size());
  return 48 + static_cast<std::size_t>(
                  lesser(16 * static_cast<double>(points.size()), size.x * size.y * size.z / 16));
}

}  // namespace

void Sampler::focusOn(const BoxQ& box) {
  if (culling()) {
    brushes_.focusOn(box);
  }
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

void Sampler::skipHealed(const BoxQ& box) {
  /// A search region that matches only the brushes whose reach contains the whole box. Few do.
  struct Around {
    bool meets(const BoxQ& reach) const { return reach.contains(inner); }
    BoxQ inner;
  };
  for (Window window{0, sequence_}; !window.isEmpty();) {
    const Found found = takeNewest(Around{box}, box, window, kManyBrushes);
    for (auto one = found.rbegin(); one != found.rend(); ++one) {
      if ((*one)->brush.heals(box) && !activeAmong({&*one, 1}).empty()) {
        healedBox_ = box;
        healedUpTo_ = (*one)->sequence - 1;
        return;
      }
    }
  }
}

Block Sampler::sample(const Points& points, Channels wanted, Precision precision) {
  const BoxQ box = culling() ? points.box : points.box.grown(kReferenceMarginQ);
  const Window all{0, sequence_};
  Found found = findBrushes(box, box, all, culling() ? kManyBrushes : SIZE_MAX);
  PointBins bins(points);
  bool isDeep = false;
  if (culling() && found.size() == kManyBrushes) {
    const std::size_t most = enoughToHide(points);
    bins = PointBins(points, arena());
    found = findBrushes(bins, box, all, most);
    isDeep = found.size() == most;
  }
  std::vector<const Brush*> brushes = brushesFor(found, box);
  precision = (wanted & kDensity) != 0 ? precision : Precision::none;
  // Where a brush puts its material depends on the density before it.
  const bool mayChange = precision != Precision::none
                             ? !brushes.empty()
                             : std::ranges::any_of(brushes, &Brush::placesMaterial);
  if (!isDeep && !mayChange) {
    return generated(points, wanted);
  }
  wanted |= std::ranges::any_of(brushes, &Brush::spares) ? kMaterial : 0;
  const Block block =
      generated(points, wanted | kDensity | (field_.hasUndiggableRock() ? kGuard : 0));
  const GeneratedSamples unedited = std::ranges::any_of(brushes, &Brush::isHeal)
                                        ? GeneratedSamples::copiedFrom(block)
                                        : GeneratedSamples();
  if (isDeep) {
    // Only the extra brushes are then left to be folded in order.
    brushes = brushesFor({}, box);
    Window window = all;
    window.narrowParts();
    foldBackward(block, bins, window, brushes.empty() ? precision : Precision::density);
  }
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
  const Found found = findBrushes(box, box, {0, sequence_}, kTooManyToBound);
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
