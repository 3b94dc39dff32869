// Runs each biome's own height ops, and blends the finished heights. Blending their parameters
// instead would squeeze and stretch the noise along every border.
#include "field/height_op.h"
#include "math/selection.h"
#include "ops/height/biome_map.h"

namespace VoxelForgeCore::detail {
namespace {

/// Leaves alone the scattered columns whose weight is 0.
void evaluateWhereWeighted(const HeightList& ops, std::span<const float> weights,
                           const Columns& columns) {
  Arena& arena = columns.arena();
  const auto indices =
      indicesWhere(columns.size(), arena, [weights](std::size_t i) { return weights[i] != 0; });
  const Points& all = columns.points;
  Columns some = columns;
  some.points = Points::scattered(
      {picked(all.x, indices, arena), picked(all.y, indices, arena), all.z.first(indices.size())});
  some.height = picked(columns.height, indices, arena);
  some.relief = picked(columns.relief, indices, arena);
  ops.evaluate(some);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    columns.height[indices[i]] = some.height[i];
    columns.relief[indices[i]] = some.relief[i];
  }
}

class Biomes final : public HeightOp {
 public:
  Biomes(const OpSpec& spec, OpContext& context)
      : map_(std::make_shared<const BiomeMap>(spec, context)) {
    if (context.biomes) {
      spec.fail("can stand only once in a heightfield");
    }
    context.biomes = map_;
    for (const OpSpec& biome : spec.ops) {
      lists_.emplace_back(biome.ops, context);
    }
  }

  void evaluate(Columns& columns) const override {
    const std::size_t count = columns.size();
    const std::span<float> weights = map_->computeWeights(columns.points, columns.workspace);
    const std::span<float> height = columns.arena().filled(count, 0.0f);
    const std::span<float> relief = columns.arena().filled(count, 0.0f);
    for (std::size_t biome = 0; biome < lists_.size(); ++biome) {
      const std::span<float> weight = weights.subspan(biome * count, count);
      const Range weightRange = rangeOf(weight);
      if (weightRange.high == 0 && columns.workspace.culling()) {
        continue;
      }
      const Arena::Scope scope(columns.arena());
      Columns own = columns;
      own.height = columns.arena().copy(columns.height);
      own.relief = columns.arena().copy(columns.relief);
      // Picking out the weighted columns pays only for ops that sample their neighbours, which raw
      // columns skip.
      if (weightRange.low == 0 && !columns.raw && !columns.points.grid &&
          columns.workspace.culling()) {
        evaluateWhereWeighted(lists_[biome], weight, own);
      } else {
        lists_[biome].evaluate(own);
      }
      forEach(count, [=](std::size_t i) {
        height[i] += own.height[i] * weight[i];
        relief[i] += own.relief[i] * weight[i];
      });
    }
    forEach(count, [=](std::size_t i) {
      columns.height[i] = height[i];
      columns.relief[i] = lesser(relief[i], 1);
    });
  }

  void bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const override {
    const std::uint64_t present = map_->presentIn(box, workspace);
    std::optional<HeightBounds> blended;
    for (std::size_t biome = 0; biome < lists_.size(); ++biome) {
      if ((present >> biome & 1) != 0) {
        HeightBounds own = bounds;
        lists_[biome].bound(box, own, workspace);
        blended = blended ? HeightBounds{blended->height.joined(own.height),
                                         blended->relief.joined(own.relief)}
                          : own;
      }
    }
    bounds = {blended->height, clampTo(blended->relief.padded(1e-5f), 0, 1)};
  }

 private:
  std::shared_ptr<const BiomeMap> map_;
  std::vector<HeightList> lists_;
};

}  // namespace

const OpType& biomesOp() {
  static const OpType kType{
      "biomes",
      Role::height,
      "Divides the land into biomes, each with height ops of its own, and blends their finished "
      "heights.",
      {param::voxels("cell_size", 800, 64, 16384, "Width of one patch of a biome."),
       param::voxels("blend", 120, 1, 4096, "Width of the blend along a border."),
       param::voxels("warp_strength", 250, 0, 1024, "How far the borders wander."),
       param::frequency("warp_frequency", 0.0018, "Frequency of that wandering."),
       param::frequency("relief_frequency", 0.0003, "Frequency of the climate's relief."),
       param::frequency("moisture_frequency", 0.0004, "Frequency of the climate's moisture."),
       param::list(param::Kind::biomes, "Up to 16 `biome` ops.")},
      nullptr,
      construct<Biomes, HeightOp>};
  return kType;
}

const OpType& biomeOp() {
  static const OpType kType{
      "biome",
      Role::biome,
      "One biome, named by its `id`. A patch takes the biome nearest to its climate.",
      {param::share("relief", 0.5, "Its place in the climate, from flat to rugged."),
       param::share("moisture", 0.5, "Its place in the climate, from dry to wet."),
       param::list(param::Kind::heightOps, "Height ops that continue from the height so far.")}};
  return kType;
}

}  // namespace VoxelForgeCore::detail
