// Folds brushes into samples and bounds.
#include <algorithm>

#include "world/sampler.h"

namespace VoxelForgeCore::detail {

Block Sampler::unedited(const Points& points, Channels wanted) {
  const Block block = generated(points, wanted);
  forEach(block.guard.size(), [block](std::size_t i) {
    block.guard[i] = greater(block.density[i], block.guard[i] + 0.0f);
  });
  return block;
}

const std::vector<const Brush*>& Sampler::brushesNear(const BoxQ& box) {
  return workspace_.gathered(&edits_, box, [this](const BoxQ& window) {
    std::vector<const Brush*> brushes = edits_.activeBrushes(window, sequence_);
    for (const Brush& brush : extraBrushes_) {
      if (brush.reach().meets(window)) {
        brushes.push_back(&brush);
      }
    }
    return brushes;
  });
}

Block Sampler::sample(const Points& points, Channels wanted) {
  const std::vector<const Brush*>& near = brushesNear(points.box);
  const auto applies = [&](const Brush* brush) {
    return !culling() || brush->reach().meets(points.box);
  };
  // Where a brush puts its material depends on the density before it.
  const auto places = [&](const Brush* brush) { return brush->placesMaterial() && applies(brush); };
  if ((wanted & kDensity) == 0 && std::ranges::none_of(near, places)) {
    return generated(points, wanted);
  }
  const bool guarded = field_.hasUndiggableRock() && std::ranges::any_of(near, applies);
  const Block block = unedited(points, wanted | kDensity | (guarded ? kGuard : 0));
  for (const Brush* brush : near) {
    if (applies(brush)) {
      brush->apply(block, field_.baseDensity());
    }
  }
  return block;
}

BoxClassification Sampler::classify(const BoxQ& box, std::int32_t columnStepQ) {
  const Range generated = field_.bound(box, workspace_, columnStepQ);
  Range density = generated;
  for (const Brush* brush : brushesNear(box)) {
    if (brush->reach().meets(box)) {
      density = brush->bound(box, density, field_.baseDensity());
      if (field_.hasUndiggableRock()) {
        density.low = lesser(density.low, generated.low);
      }
    }
  }
  return density.high < 0
             ? BoxClassification::allSolid
             : (density.low >= 0 ? BoxClassification::allAir : BoxClassification::mixed);
}

}  // namespace VoxelForgeCore::detail
