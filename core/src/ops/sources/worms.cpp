// Worm holes that wind off from a cave. They fade out with distance from it and take away no more
// than their strength, so deep rock can still be proved solid.
#include "field/op.h"
#include "math/tubes.h"

namespace VoxelForgeCore::detail {
namespace {

class Worms final : public Op {
 public:
  Worms(const OpSpec& spec, OpContext& context)
      : tubes_(context.seedFor(spec),
               {spec.number("frequency"), 1, NoiseType::fbm, spec.number("vertical_ratio")}),
        perThreshold_(1 / spec.real("threshold")),
        strength_(spec.real("strength")),
        range_(spec.real("range")),
        perRange_(1 / range_) {
    context.requireDistance(spec, DistanceState::Stage::closed);
  }

  Channels writes() const override { return kDensity; }

  void evaluate(Block& block) const override {
    if (block.isClearOf(-1e9f, range_)) {
      return;
    }
    const std::span<float> offCentre = tubes_.offCentre(block.points, block.arena());
    forEach(block.size(),
            [=, this](std::size_t i) { block.density[i] += carved(offCentre[i], block.sdf[i]); });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace&) const override {
    const Range capped = bounds.density + carved(Range{0, 1}, bounds.sdf);
    // Bounding the noise is worth its cost only where the box is rock, and carving at full strength
    // could turn some of it to air.
    const bool mayOpen = bounds.density.high < 0 && capped.high >= 0;
    bounds.density = mayOpen ? bounds.density + carved(tubes_.bound(box), bounds.sdf) : capped;
  }

 private:
  template <typename T>
  T carved(const T& offCentre, const T& sdf) const {
    return greater(1 - squared(offCentre * perThreshold_), 0) *
           smoothStep((range_ - sdf) * perRange_) * strength_;
  }

  Tubes tubes_;
  float perThreshold_;
  float strength_;
  float range_;
  float perRange_;
};

}  // namespace

const OpType& wormsOp() {
  static const OpType kType{
      "worms",
      Role::source,
      "Bores winding holes into the rock around a finished cave.",
      {param::frequency("frequency", 0.015, "Frequency of their bends."),
       param::number("vertical_ratio", 3, 0.05, 4,
                     "Multiplies the frequency along z; a high one keeps them level."),
       param::number("threshold", 0.06, 0.01, 1, "Their width, in units of the noise."),
       param::density(
           "strength", 10, 0, 64,
           "Taken out along a hole's centre. It opens rock only where this passes `base_density`."),
       param::voxels("range", 24, 1, 28, "Distance from the cave at which they have faded out.")},
      construct<Worms>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
