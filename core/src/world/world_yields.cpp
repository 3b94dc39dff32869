// Measures yields by counting the samples whose sign each brush changes. The samples are the
// centres of one fixed grid of cubes, so what one edit has dug no other can dig again.
#include <algorithm>

#include "VoxelForgeCore/world.h"
#include "sample/sampler.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr std::int32_t kUnitSideQ = kVoxelQ / 2;
constexpr std::int64_t kMostCubesPerBlock = 4096;
/// Where so many earlier brushes reach a block, it is read from bakes of this many samples a side.
constexpr std::size_t kCrowdedBrushes = 48;
constexpr int kBakeSide = 8;
static_assert(kYieldUnitsPerVoxel == 2 * 2 * 2);

/// The side of the cubes in yield units: 1, unless the brushes are too large for that.
std::int32_t cubeSideFor(std::span<const EditBrush> brushes) {
  double volume = 0;
  for (const EditBrush& brush : brushes) {
    const Vec3d extent = brushExtent(brush);
    volume += brush.operation == EditBrush::Operation::paint ? 0 : extent.x * extent.y * extent.z;
  }
  std::int32_t side = 1;
  while (volume / side / side / side > kMaxExactYieldVoxels) {
    side *= 2;
  }
  return side;
}

class YieldCounter {
 public:
  YieldCounter(Sampler& sampler, std::int32_t cubeSide)
      : sampler_(sampler),
        stepQ_(cubeSide * kUnitSideQ),
        unitsPerCube_(std::int64_t{cubeSide} * cubeSide * cubeSide) {}

  /// Narrows the box to what its brushes can change, and halves it until it is one block.
  void count(const BoxQ& box, std::vector<const Brush*> brushes) {
    std::erase_if(brushes, [&](const Brush* brush) { return !brush->reach().meets(box); });
    std::optional<BoxQ> changed;
    for (const Brush* brush : brushes) {
      if (brush->mayChangeSigns(box)) {
        changed = brush->signReach().joined(changed.value_or(brush->signReach()));
      }
    }
    if (!changed) {
      return;
    }
    const Lattice lattice = centresIn(box, *changed);
    const Vec3i& counts = lattice.counts;
    if (std::min({counts.x, counts.y, counts.z}) <= 0) {
      return;
    }
    if (static_cast<double>(counts.x) * counts.y * counts.z <= kMostCubesPerBlock) {
      countLattice(lattice, brushes);
      return;
    }
    for (const Lattice& half : lattice.halves()) {
      count(half.box(), brushes);
    }
  }

  const Yields& yields() const { return yields_; }

 private:
  /// The centres of cubes that lie in both boxes.
  Lattice centresIn(const BoxQ& one, const BoxQ& other) const {
    Lattice lattice{.stepQ = stepQ_};
    for (int axis = 0; axis < 3; ++axis) {
      const int first = -floorDivide(stepQ_ / 2 - greater(one.low[axis], other.low[axis]), stepQ_);
      const int last = floorDivide(lesser(one.high[axis], other.high[axis]) - stepQ_ / 2, stepQ_);
      lattice.originQ[axis] = first * stepQ_ + stepQ_ / 2;
      lattice.counts[axis] = last - first + 1;
    }
    return lattice;
  }

  void countLattice(const Lattice& lattice, std::span<const Brush* const> brushes) {
    const BoxQ box = lattice.box();
    if (stepQ_ > kUnitSideQ || !sampler_.isCrowded(box, kCrowdedBrushes)) {
      const Channels guard = sampler_.field().hasUndiggableRock() ? kGuard : 0;
      const Arena::Scope scope(sampler_.arena());
      countBlock(sampler_.sample(sampler_.pointsOf(lattice), kDensity | kMaterial | guard), box,
                 brushes);
      return;
    }
    const int sideQ = kBakeSide * stepQ_;
    const auto firstQ = [&](int axis) {
      return floorDivide(box.low[axis], sideQ) * sideQ + stepQ_ / 2;
    };
    for (int z = firstQ(2); z <= box.high.z; z += sideQ) {
      for (int y = firstQ(1); y <= box.high.y; y += sideQ) {
        for (int x = firstQ(0); x <= box.high.x; x += sideQ) {
          const Arena::Scope scope(sampler_.arena());
          countBlock(sampler_.sampleBaked({{x, y, z}, stepQ_, {kBakeSide, kBakeSide, kBakeSide}}),
                     box, brushes);
        }
      }
    }
  }

  /// Counts only the samples in the box.
  void countBlock(const Block& block, const BoxQ& box, std::span<const Brush* const> brushes) {
    const Points& points = block.points;
    const std::span<float> before = sampler_.arena().array<float>(block.size());
    for (const Brush* brush : brushes) {
      std::ranges::copy(block.density, before.begin());
      brush->apply(block, sampler_.field().baseDensity());
      for (std::size_t i = 0; i < block.size(); ++i) {
        if ((before[i] < 0) != (block.density[i] < 0) &&
            box.meets(BoxQ::at({points.x[i], points.y[i], points.z[i]}))) {
          Yield& yield = yieldOf(static_cast<std::uint8_t>(block.material[i]));
          (before[i] < 0 ? yield.dug : yield.added) += unitsPerCube_;
        }
      }
    }
  }

  Yield& yieldOf(std::uint8_t material) {
    const auto place = std::ranges::lower_bound(yields_, material, {}, &Yield::material);
    const bool isThere = place != yields_.end() && place->material == material;
    return isThere ? *place : *yields_.insert(place, {material});
  }

  Sampler& sampler_;
  std::int32_t stepQ_;
  std::int64_t unitsPerCube_;
  Yields yields_;
};

}  // namespace

Yields WorldView::measureYields(std::span<const EditBrush> brushes) const {
  if (brushes.empty()) {
    return {};
  }
  const std::vector<Brush> applied(brushes.begin(), brushes.end());
  std::vector<const Brush*> all;
  BoxQ box = applied.front().reach();
  for (const Brush& brush : applied) {
    all.push_back(&brush);
    box = box.joined(brush.reach());
  }
  Sampler source = sampler(tileAt(brushes.front().a, 0));
  source.focusOn(box.grown(kBakeSide * kUnitSideQ));
  YieldCounter counter(source, cubeSideFor(brushes));
  counter.count(box, std::move(all));
  return counter.yields();
}

}  // namespace VoxelForgeCore
