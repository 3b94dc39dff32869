#include "ops/materials/material_op.h"

#include <algorithm>
#include <utility>

#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr float kUnlimited = 1e6f;

Range heightsOf(const OpSpec& spec, const Extent& extent) {
  spec.requireOrder("bottom", "top");
  const auto height = static_cast<float>(extent.top - extent.bottom);
  return {spec.number("bottom") > 0 ? spec.real("bottom") * height : -kUnlimited,
          spec.number("top") < 1 ? spec.real("top") * height : kUnlimited};
}

}  // namespace

std::vector<Parameter> MaterialOp::parameters(int material, double depth,
                                              std::initializer_list<Parameter> own) {
  std::vector<Parameter> all{param::material("material", material, "What it assigns.")};
  all.insert(all.end(), own);
  all.insert(
      all.end(),
      {param::voxels("depth", depth, 0, 28, "Only this near the newest surface; 0 for any depth."),
       param::level("bottom", 0, "Only above this height."),
       param::level("top", 1, "Only below this height."),
       param::voxels("waviness", 6, 0, 64, "How far noise moves heights up and down.")});
  return all;
}

MaterialOp::MaterialOp(const OpSpec& spec, const OpContext& context)
    : seed_(hashWords(context.seedFor(spec), spec.integer("material"))),
      paint_(spec.integer("material"), context),
      baseQ_(toQ(context.extent.bottom)),
      heights_(heightsOf(spec, context.extent)),
      depth_(spec.number("depth") > 0 ? spec.real("depth") : kUnlimited),
      waviness_(spec.real("waviness")),
      // From the stratum's seed, so that all its beds are folded alike.
      waves_(Noise::planar(context.stratumSeed, 0.012, 3)) {
  if (spec.number("depth") > 0) {
    context.requireDistance(spec, DistanceState::Stage::closed);
  }
}

std::span<float> MaterialOp::wavesOf(const Block& block) const {
  if (!std::exchange(block.notes->hasWaves, block.workspace.culling())) {
    std::ranges::copy(waves_.sample(block.points.columns(), block.arena()),
                      block.notes->waves.begin());
  }
  return block.notes->waves;
}

void MaterialOp::evaluate(Block& block) const {
  const Range spanned =
      offsetRange(block.points.box, 2, baseQ_).padded(1.01f * waviness_ + kPaintReach);
  if (block.workspace.culling() &&
      (spanned.high < heights_.low || spanned.low > heights_.high ||
       (depth_ < kUnlimited && block.isClearOf(-depth_ - kPaintReach, depth_ + kPaintReach)) ||
       !mayCover(block.points.box, block.workspace))) {
    return;
  }
  // Well inside its band of heights, an op paints alike wherever the waves move the band.
  const bool isWavy = readsHeights() || !block.workspace.culling() || spanned.low < heights_.low ||
                      spanned.high > heights_.high;
  const std::span<const float> waves =
      isWavy ? wavesOf(block) : block.arena().filled(block.points.columns().size(), 0.0f);
  const std::span<float> heights = block.arena().array<float>(block.size());
  forEachInColumns(block.points, [=, this](std::size_t i, std::size_t column) {
    heights[i] = offsetVoxels(block.points.z[i], baseQ_) + waves[column] * waviness_;
  });
  const std::span<float> cover = coverAt(block, heights);
  paint_.apply(block, [=, band = heights_, depth = depth_, sdf = block.sdf](std::size_t i) {
    return greater(greater(cover[i], std::abs(sdf[i]) - depth),
                   greater(band.low - heights[i], heights[i] - band.high));
  });
}

}  // namespace VoxelForgeCore::detail
