// Feeds a BackwardFold. Each search asks only about the samples that are still unsettled, so the
// brushes that later ones hide are never listed.
#include <algorithm>

#include "edit/fold.h"
#include "math/selection.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// A round takes up to this many brushes, or more if it has so many samples that narrowing them
/// would cost more than the brushes do.
constexpr std::size_t kFewestInRound = 64;
constexpr std::size_t kSamplesPerBrush = 4;

}  // namespace

void Sampler::foldBackward(const Block& block, const PointBins& bins, Window window,
                           Precision precision) {
  const Arena::Scope scope(arena());
  BackwardFold fold(block, bins, precision, field_.baseDensity());
  // From the newest back.
  std::vector<const Brush*> taken;
  do {
    const Arena::Scope roundScope(arena());
    const PointBins& open = fold.unsettled();
    const std::size_t most =
        std::max({kFewestInRound, open.points().size() / kSamplesPerBrush, 3 * taken.size()});
    const std::vector<const Brush*> brushes =
        activeAmong(takeNewest(open, open.points().box, window, most));
    GeneratedSamples unedited;
    if (std::ranges::any_of(brushes, &Brush::isHeal)) {
      const Block under = generated(open.points(), kDensity | kMaterial);
      unedited = {under.density, under.material};
    }
    fold.addOlder(brushes, unedited);
    taken.insert(taken.end(), brushes.rbegin(), brushes.rend());
  } while (!window.isEmpty() && fold.narrow());

  if (const std::vector<std::uint32_t> leftOver = std::move(fold).finish(); !leftOver.empty()) {
    std::ranges::reverse(taken);
    foldForward(block, leftOver, taken);
  }
}

void Sampler::foldForward(const Block& block, std::span<const std::uint32_t> indices,
                          std::span<const Brush* const> brushes) {
  const auto pick = [&](auto values) {
    return picked(values, indices.first(values.empty() ? 0 : indices.size()), arena());
  };
  const Points& all = block.points;
  Block some(Points::scattered({pick(all.x), pick(all.y), pick(all.z)}), 0, field_.baseDensity(),
             workspace_);
  some.density = pick(block.density);
  some.guard = pick(block.guard);
  some.digLimit = pick(block.digLimit);
  some.material = block.material.empty() && std::ranges::any_of(brushes, &Brush::spares)
                      ? generated(some.points, kMaterial).material
                      : pick(block.material);
  some.wanted |= some.material.empty() ? 0 : kMaterial;
  foldBrushes(brushes, PointBins(some.points, arena()), some, field_.baseDensity(),
              generatedFor(brushes, some));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    block.density[indices[i]] = some.density[i];
    if (!block.material.empty()) {
      block.material[indices[i]] = some.material[i];
    }
  }
}

}  // namespace VoxelForgeCore::detail
