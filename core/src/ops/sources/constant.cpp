// Uniform rock or air, to start a stack from.
#include "field/paint.h"
#include "ops/registry.h"

namespace VoxelForgeCore::detail {
namespace {

template <int kSign>
class Constant final : public Op {
 public:
  Constant(const OpSpec& spec, OpContext& context)
      : density_(kSign * context.baseDensity), paint_(spec.integer("material"), context) {}

  Channels writes() const override { return kDensity | Paint::kWrites; }

  void evaluate(Block& block) const override {
    forEach(block.size(),
            [value = density_, density = block.density](std::size_t i) { density[i] = value; });
    std::ranges::fill(block.material, 0);
    paint_.applyEverywhere(block);
  }

  void bound(const BoxQ&, Bounds& bounds, Workspace&) const override {
    bounds.density = Range::of(density_);
  }

 private:
  float density_;
  Paint paint_;
};

}  // namespace

const OpType& constantRockOp() {
  static const OpType kType{
      "constant_rock",
      Role::source,
      "Fills everything with rock.",
      {param::material("material", kStoneMaterial, "What the rock is made of.")},
      construct<Constant<-1>>};
  return kType;
}

const OpType& constantVoidOp() {
  static const OpType kType{
      "constant_void",
      Role::source,
      "Fills everything with air.",
      {param::material("material", kStoneMaterial, "What rock added later is made of.")},
      construct<Constant<1>>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
