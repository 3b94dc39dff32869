// Turns the open `sdf` into density, as a hollow or as rock.
#include "field/op.h"

namespace VoxelForgeCore::detail {
namespace {

/// `kSign` is 1 to carve and -1 to fill.
template <int kSign>
class SdfConvert final : public Op {
 public:
  SdfConvert(const OpSpec& spec, OpContext& context)
      : baseDensity_(context.baseDensity), blend_(spec.real("blend")), perRamp_(0.5f / blend_) {
    context.requireDistance(spec, DistanceState::Stage::open);
    context.distance.stage = DistanceState::Stage::closed;
  }

  Channels writes() const override { return kDensity | kDistance; }

  void evaluate(Block& block) const override {
    forEach(block.size(), [this, block](std::size_t i) { apply(block.density[i], block.sdf[i]); });
  }

  void bound(const BoxQ&, Bounds& bounds, Workspace&) const override {
    apply(bounds.density, bounds.sdf);
  }

 private:
  template <typename T>
  void apply(T& density, T& sdf) const {
    const T inside = smoothStep((blend_ - sdf) * perRamp_);
    density = clampTo(density, -baseDensity_, baseDensity_) + inside * (2 * kSign * baseDensity_);
    sdf = sdf * kSign;
  }

  float baseDensity_;
  float blend_;
  float perRamp_;
};

Parameter wallBlendParameter() {
  return param::voxels(
      "blend", 2, 1, 16,
      "Width of the ramp on each side of the surface. A wider one rounds junctions more.");
}

}  // namespace

const OpType& sdfCarveOp() {
  static const OpType kType{"sdf_carve",
                            Role::combiner,
                            "Hollows out the shapes in `sdf`, and closes it.",
                            {wallBlendParameter()},
                            construct<SdfConvert<1>>};
  return kType;
}

const OpType& sdfFillOp() {
  static const OpType kType{"sdf_fill",
                            Role::combiner,
                            "Fills the shapes in `sdf` with rock, and closes it.",
                            {wallBlendParameter()},
                            construct<SdfConvert<-1>>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
