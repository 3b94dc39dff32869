// Solid rock at a stratum's top and bottom. Above the first stratum it also clears the sky.
#include "field/paint.h"
#include "ops/registry.h"

namespace VoxelForgeCore::detail {
namespace {

class Seal final : public Op {
 public:
  Seal(const OpSpec& spec, OpContext& context)
      : bottomQ_(toQ(context.extent.innerBottom)),
        height_(context.openSky ? kNever : offsetVoxels(toQ(context.extent.innerTop), bottomQ_)),
        sky_(context.isFirstStratum ? offsetVoxels(0, bottomQ_) : kNever),
        slope_(context.baseDensity / 2),
        paint_(spec.integer("material"), context) {}

  Channels writes() const override { return kDensity | Paint::kWrites; }

  void evaluate(Block& block) const override {
    // From two voxels inside, the seal's density is past saturation and changes nothing.
    if (block.workspace.culling() &&
        clearance(offsetRange(block.points.box, 2, bottomQ_)).low >= 4 &&
        offsetVoxels(block.points.box.high.z, bottomQ_) <= sky_ - 4) {
      return;
    }
    const auto heightOf = [z = block.points.z, bottomQ = bottomQ_](std::size_t i) {
      return offsetVoxels(z[i], bottomQ);
    };
    forEach(block.size(), [this, heightOf, density = block.density](std::size_t i) {
      density[i] = sealed(density[i], heightOf(i));
    });
    paint_.apply(block, [this, heightOf](std::size_t i) { return clearance(heightOf(i)); });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace&) const override {
    bounds.density = sealed(bounds.density, offsetRange(box, 2, bottomQ_));
  }

 private:
  static constexpr float kNever = 1e6f;

  /// The distance to the nearer seal's face, negative inside it.
  template <typename T>
  T clearance(const T& height) const {
    return lesser(height, height_ - height);
  }

  /// Where the limit for the seals or the sky has saturated, it is made so large that it changes no
  /// bit. The smooth minimum gives walls a fillet where they meet a seal.
  template <typename T>
  T sealed(const T& density, const T& height) const {
    const auto limit = [this](const T& distance) {
      return distance * slope_ + greater(distance - 2, 0) * kNever;
    };
    return greater(smoothLesser(density, limit(clearance(height)), 2 * slope_),
                   -limit(sky_ - height));
  }

  std::int32_t bottomQ_;
  /// How far the top seal's face and the sky lie above the bottom seal's face.
  float height_;
  float sky_;
  float slope_;
  Paint paint_;
};

}  // namespace

const OpType& sealOp() {
  static const OpType kType{
      "seal",
      Role::structure,
      "Closes the stratum's top and bottom with rock, and fills its gap.",
      {param::voxels("thickness", 4, 2, 64, "Thickness of each seal."),
       param::material("material", kBedrockMaterial, "Material of the seals and the gap.")},
      construct<Seal>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
