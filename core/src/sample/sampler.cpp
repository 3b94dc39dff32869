#include "sample/sampler.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace VoxelForgeCore::detail {
namespace {

/// With more bounds than this, or smaller parts, proving a lattice uniform would cost about as much
/// as sampling it.
constexpr int kMostBounds = 128;
constexpr int kSmallestSide = 3;
/// A lattice that this many bounds leave undecided usually holds a surface, which a few samples can
/// show.
constexpr int kBoundsBeforeProbe = 3;

/// Whether the samples of a sparser lattice, of about 5 x 5 x 5, differ in sign.
bool probeFindsSurface(const Lattice& lattice, Sampler& sampler) {
  const Vec3i cells = lattice.counts - Vec3i{1, 1, 1};
  const int stride = greater(cells[lattice.box().longestAxis()] / 4, 1);
  const Lattice sparse{lattice.originQ,
                       lattice.stepQ * stride,
                       {cells.x / stride + 1, cells.y / stride + 1, cells.z / stride + 1}};
  const Arena::Scope scope(sampler.arena());
  const Range densities = rangeOf(sampler.sample(sampler.pointsOf(sparse), kDensity).density);
  return densities.low < 0 && densities.high >= 0;
}

}  // namespace

Sampler::Sampler(const Field& field, const EditHistory& edits, std::uint64_t sequence,
                 std::span<const Brush> extraBrushes, Workspace workspace, const PackedPage* page,
                 std::uint64_t fingerprint)
    : field_(field),
      edits_(edits),
      sequence_(sequence),
      extraBrushes_(extraBrushes),
      brushes_(edits, sequence),
      activity_(edits, sequence),
      workspace_(std::move(workspace)),
      page_(page),
      fingerprint_(fingerprint) {
  workspace_.share(field.memo());
}

void Sampler::standOn(const TileKey& key) {
  workspace_.standOn(Footprint::of(key));
  if (culling()) {
    skipHealed(latticeOf(key).box().grown(kVoxelQ));
  }
}

Block Sampler::generated(const Points& points, Channels wanted) {
  const std::optional<Block> kept =
      page_ != nullptr ? page_->read(points, wanted, field_.baseDensity(), workspace_)
                       : std::nullopt;
  return kept ? *kept : field_.evaluateForBrushes(points, wanted, workspace_);
}

GeneratedSamples Sampler::generatedFor(std::span<const Brush* const> brushes, const Block& block) {
  if (std::ranges::none_of(brushes, &Brush::isHeal)) {
    return {};
  }
  const Block unedited = generated(block.points, kDensity | (block.wanted & kMaterial));
  return {unedited.density, unedited.material};
}

Points Sampler::pointsOf(const Lattice& lattice) {
  Points points =
      Points::onGrid(evenAxes(lattice.originQ, lattice.stepQ, lattice.counts, arena()), arena());
  if (!culling()) {
    points.grid.reset();
  }
  return points;
}

BoxClassification Sampler::classify(const Lattice& lattice) {
  std::optional<BoxClassification> verdict;
  std::vector<Lattice> open;
  // False once the lattice as a whole can no longer be proved uniform.
  const auto judge = [&](const Lattice& part) {
    const BoxClassification own = classify(part.box(), part.stepQ);
    if (own == BoxClassification::mixed) {
      open.push_back(part);
      return part.counts[part.box().longestAxis()] > kSmallestSide;
    }
    return std::exchange(verdict, own).value_or(own) == own;
  };

  bool hopeful = judge(lattice);
  for (int bounds = 1; hopeful && !open.empty(); bounds += 2) {
    if (bounds == kBoundsBeforeProbe && probeFindsSurface(lattice, *this)) {
      return BoxClassification::mixed;
    }
    const auto [lower, upper] = open.back().halves();
    open.pop_back();
    hopeful = bounds < kMostBounds && judge(lower) && judge(upper);
  }
  return hopeful ? *verdict : BoxClassification::mixed;
}

}  // namespace VoxelForgeCore::detail
