#include "world/sampler.h"

#include <optional>
#include <utility>

namespace VoxelForgeCore::detail {
namespace {

/// Past these, proving a lattice uniform would cost about as much as sampling it.
constexpr int kMostBounds = 128;
constexpr int kSmallestSide = 3;

}  // namespace

Sampler::Sampler(const Field& field, const EditHistory& edits, std::uint64_t sequence,
                 std::span<const EditBrush> extraBrushes, Workspace workspace,
                 const PackedPage* page)
    : field_(field),
      edits_(edits),
      sequence_(sequence),
      extraBrushes_(extraBrushes.begin(), extraBrushes.end()),
      workspace_(std::move(workspace)),
      page_(page) {}

Block Sampler::generated(const Points& points, Channels wanted) {
  const std::optional<Block> kept =
      page_ != nullptr ? page_->read(points, wanted, field_.baseDensity(), workspace_)
                       : std::nullopt;
  return kept ? *kept : field_.evaluate(points, wanted, workspace_);
}

Points Sampler::pointsOf(const Lattice& lattice) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinates = arena().array<std::int32_t>(lattice.counts[axis]);
    for (int i = 0; i < lattice.counts[axis]; ++i) {
      coordinates[i] = lattice.originQ[axis] + i * lattice.stepQ;
    }
    axes[axis] = coordinates;
  }
  Points points = Points::onGrid(axes, arena());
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
    const auto [lower, upper] = open.back().halves();
    open.pop_back();
    hopeful = bounds < kMostBounds && judge(lower) && judge(upper);
  }
  return hopeful ? *verdict : BoxClassification::mixed;
}

}  // namespace VoxelForgeCore::detail
