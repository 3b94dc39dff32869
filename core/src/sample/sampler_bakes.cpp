// Sampling where edits are crowded.
#include <algorithm>

#include "edit/fold.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {
namespace {

/// This many of the newest brushes stay out of a bake, so that undoing one does not spoil it. The
/// bake is made again when more than twice as many are outside it.
constexpr std::size_t kLooseBrushes = 2;
/// If fewer brushes than this have come since the last bake, they are folded in order.
constexpr std::size_t kFoldedForward = 96;
/// Where this many brushes reach a lattice, `visitBlocks` reads bakes of kBakeSide samples a side.
constexpr std::size_t kCrowdedLattice = 48;
constexpr int kBakeSide = 8;

std::shared_ptr<const BakedSamples> bakedFrom(const Block& block) {
  return std::make_shared<const BakedSamples>(
      BakedSamples{{block.density.begin(), block.density.end()},
                   {block.material.begin(), block.material.end()},
                   {block.guard.begin(), block.guard.end()},
                   {block.digLimit.begin(), block.digLimit.end()}});
}

Block filledFrom(const BakedSamples& samples, Block block) {
  std::ranges::copy(samples.density, block.density.begin());
  std::ranges::copy(samples.material, block.material.begin());
  std::ranges::copy(samples.guard, block.guard.begin());
  block.digLimit = block.arena().array<float>(samples.digLimit.size());
  std::ranges::copy(samples.digLimit, block.digLimit.begin());
  return block;
}

}  // namespace

bool Sampler::isCrowded(const BoxQ& box, std::size_t brushCount) const {
  std::size_t weight = 0;
  for (const IndexedBrush* indexed : findBrushes(box, box, {0, sequence_}, brushCount)) {
    weight += indexed->brush.weight();
  }
  return culling() && weight >= brushCount;
}

std::shared_ptr<const Bake> Sampler::findBake(const Lattice& lattice) const {
  Bakes::Versions versions = edits_.bakes->find(fingerprint_, lattice);
  std::ranges::sort(versions, std::greater(),
                    [](const auto& bake) { return bake ? bake->foldedSequence + 1 : 0; });
  for (const std::shared_ptr<const Bake>& bake : versions) {
    if (bake && bake->foldedSequence <= sequence_ &&
        !isFlippedBetween(edits_, bake->sequence, sequence_, lattice.box(), bake->foldedSequence)) {
      return bake;
    }
  }
  return nullptr;
}

Block Sampler::sampleBaked(const Lattice& lattice) {
  const Channels wanted = kDensity | kMaterial | (field_.hasUndiggableRock() ? kGuard : 0);
  const Points points = pointsOf(lattice);
  const std::shared_ptr<const Bake> found = findBake(lattice);
  Bake bake = found ? *found : Bake();
  const Block block =
      found ? filledFrom(*bake.samples, Block(points, wanted, field_.baseDensity(), workspace_))
            : generated(points, wanted);
  const PointBins bins(points);
  const auto fold = [&](std::span<const Brush* const> brushes) {
    const Arena::Scope scope(arena());
    foldBrushes(brushes, bins, block, field_.baseDensity(), generatedFor(brushes, block));
  };

  Window older{bake.foldedSequence, sequence_};
  Found loose;
  while (loose.size() <= 2 * kLooseBrushes && !older.isEmpty()) {
    const Found more = takeNewest(points.box, points.box, older, kFoldedForward);
    loose.insert(loose.begin(), more.begin(), more.end());
  }
  if (!older.isEmpty()) {
    foldBackward(block, bins, older, Precision::density);
  }
  if (loose.size() > 2 * kLooseBrushes) {
    bake.foldedSequence = loose[loose.size() - kLooseBrushes - 1]->sequence;
    const auto end =
        std::ranges::upper_bound(loose, bake.foldedSequence, {}, &IndexedBrush::sequence);
    fold(activeAmong({loose.begin(), end}));
    loose.erase(loose.begin(), end);
    bake.samples = nullptr;
  }
  if (bake.sequence < sequence_) {
    bake.sequence = sequence_;
    bake.samples = bake.samples ? bake.samples : bakedFrom(block);
    edits_.bakes->keep(fingerprint_, lattice, std::make_shared<const Bake>(bake));
  }
  fold(brushesFor(loose, points.box));
  return block;
}

void Sampler::visitBlocks(const Lattice& lattice, const std::function<void(const Block&)>& visit) {
  const BoxQ box = lattice.box();
  if (lattice.stepQ > kVoxelQ || !isCrowded(box, kCrowdedLattice)) {
    const Arena::Scope scope(arena());
    visit(sample(pointsOf(lattice),
                 kDensity | kMaterial | (field_.hasUndiggableRock() ? kGuard : 0)));
    return;
  }
  const int sideQ = kBakeSide * lattice.stepQ;
  const auto firstQ = [&](int axis) {
    return floorDivide(box.low[axis], sideQ) * sideQ + (box.low[axis] & (lattice.stepQ - 1));
  };
  for (int z = firstQ(2); z <= box.high.z; z += sideQ) {
    for (int y = firstQ(1); y <= box.high.y; y += sideQ) {
      for (int x = firstQ(0); x <= box.high.x; x += sideQ) {
        const Arena::Scope scope(arena());
        visit(sampleBaked({{x, y, z}, lattice.stepQ, {kBakeSide, kBakeSide, kBakeSide}}));
      }
    }
  }
}

}  // namespace VoxelForgeCore::detail
