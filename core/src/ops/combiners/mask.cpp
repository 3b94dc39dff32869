// Lets a nested list act only in places.
#include <algorithm>

#include "field/op.h"
#include "field/places.h"
#include "math/noise.h"
#include "ops/height/biome_map.h"

namespace VoxelForgeCore::detail {
namespace {

enum class By { noise, height, biome, box, circle, polygon };

Outline maskAreaOf(const OpSpec& spec, By by) {
  const bool isBox = spec.has("from") || spec.has("to");
  if (by != (spec.has("polygon") ? By::polygon : (isBox ? By::box : By::circle))) {
    spec.fail(
        R"(by box takes "from" and "to", by circle "at" and "radius", and by polygon "polygon")");
  }
  return areaOf(spec);
}

class Mask final : public Op {
 public:
  Mask(const OpSpec& spec, OpContext& context)
      : by_(spec.choice<By>("by")),
        inverted_(spec.flag("invert")),
        noise_(context.seedFor(spec), {spec.number("frequency"), 2}),
        threshold_(spec.real("threshold")),
        softness_(spec.real("softness")),
        bottomQ_(toQ(context.extent.at(spec.number("bottom")))),
        topQ_(toQ(context.extent.at(spec.number("top")))),
        fade_(spec.real("fade")) {
    spec.requireOrder("bottom", "top");
    if (by_ == By::biome) {
      biomes_ = BiomeMap::require(spec, context);
      biome_ = biomes_->indexNamedBy(spec);
    }
    if (by_ >= By::box || spec.has("at") || spec.has("from") || spec.has("polygon")) {
      takeArea(spec);
    }
    const int generation = context.distance.generation;
    const std::shared_ptr<const Altitudes> ground = context.altitudes;
    ops_ = OpList(spec.ops, context);
    context.altitudes = ground;
    afresh_ = context.distance.generation != generation &&
              context.distance.stage == DistanceState::Stage::open;
    replacesRooms_ = context.distance.generation != generation;
    context.distance.isReproduced = context.distance.isReproduced && afresh_ == replacesRooms_;
  }

  Channels writes() const override { return ops_.writes(); }

  void evaluate(Block& block) const override {
    const std::span<float> weights = weightsAt(block);
    if (rangeOf(weights).high == 0 && block.workspace.culling() && !replacesRooms_) {
      return;
    }
    Block masked = block.clone();
    ops_.evaluate(masked);
    beginMasking(block);
    const auto blend = [weights](std::span<float> before, std::span<float> after) {
      forEach(before.size(),
              [=](std::size_t i) { before[i] = mix(before[i], after[i], weights[i]); });
    };
    blend(block.density, masked.density);
    blend(block.sdf, masked.sdf);
    blend(block.roomWeight, masked.roomWeight);
    blend(block.guard, masked.guard);
    forEach(block.size(), [=](std::size_t i) {
      block.room[i] = weights[i] > 0 ? masked.room[i] : block.room[i];
    });
    forEach(block.material.size(), [=](std::size_t i) {
      block.material[i] = weights[i] > 0.5f ? masked.material[i] : block.material[i];
    });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    const Range weight = weightIn(box, workspace);
    Bounds masked = bounds;
    if (weight.high > 0) {
      ops_.bound(box, masked, workspace);
    }
    bounds = {mix(bounds.density, masked.density, weight),
              mix(afresh_ ? Range::of(kFarDistance) : bounds.sdf, masked.sdf, weight),
              bounds.columnStepQ};
  }

 private:
  /// An area has every height, unless it is a box whose corners both have a z.
  void takeArea(const OpSpec& spec) {
    area_ = maskAreaOf(spec, by_);
    bottomQ_ = kEverywhere.low.z;
    topQ_ = kEverywhere.high.z;
    if (by_ == By::box && spec.point("from").size() > 2 && spec.point("to").size() > 2) {
      bottomQ_ = toQ(cornersOf(spec).low.z);
      topQ_ = toQ(cornersOf(spec).high.z);
    }
  }

  /// Where the ops start a new `sdf`, nothing of the old one may show through as a shape or a room.
  void beginMasking(const Block& block) const {
    std::ranges::fill(block.sdf.first(afresh_ ? block.size() : 0), kFarDistance);
    std::ranges::fill(block.roomWeight.first(replacesRooms_ ? block.size() : 0), 0.0f);
  }

  template <typename T>
  T noiseWeight(const T& noise) const {
    return smoothStep((noise - threshold_) * (0.5f / softness_) + 0.5f);
  }

  template <typename T>
  T heightWeight(const T& overBottom, const T& overTop) const {
    return smoothStep(lesser(overBottom, -overTop) * (1 / fade_) + 0.5f);
  }

  template <typename T>
  T areaWeight(const T& distance, const T& overBottom, const T& overTop) const {
    return heightWeight(lesser(overBottom, -distance), overTop);
  }

  std::span<float> weightsAt(const Block& block) const {
    const std::span<float> weights = by_ == By::noise ? noise_.sample(block.points, block.arena())
                                                      : block.arena().array<float>(block.size());
    if (by_ == By::noise) {
      forEach(block.size(), [=, this](std::size_t i) { weights[i] = noiseWeight(weights[i]); });
    } else if (by_ == By::height) {
      forEach(block.size(), [=, this, z = block.points.z](std::size_t i) {
        weights[i] = heightWeight(offsetVoxels(z[i], bottomQ_), offsetVoxels(z[i], topQ_));
      });
    } else if (area_) {
      const std::span<float> distances =
          area_->distances(block.points.columns(), fade_, block.arena());
      forEachInColumns(block.points,
                       [=, this, z = block.points.z](std::size_t i, std::size_t column) {
                         weights[i] = areaWeight(distances[column], offsetVoxels(z[i], bottomQ_),
                                                 offsetVoxels(z[i], topQ_));
                       });
    } else {
      const Points columns = block.points.columns();
      const float* const own = &biomes_->weights(columns, block.workspace)[biome_ * columns.size()];
      forEachInColumns(block.points,
                       [=](std::size_t i, std::size_t column) { weights[i] = own[column]; });
    }
    forEach(inverted_ ? block.size() : 0, [=](std::size_t i) { weights[i] = 1 - weights[i]; });
    return weights;
  }

  Range weightIn(const BoxQ& box, Workspace& workspace) const {
    Range weight;
    if (by_ == By::noise) {
      weight = noiseWeight(noise_.bound(box));
    } else if (by_ == By::height) {
      weight = heightWeight(offsetRange(box, 2, bottomQ_), offsetRange(box, 2, topQ_));
    } else if (area_) {
      weight = areaWeight(area_->bound(box, fade_), offsetRange(box, 2, bottomQ_),
                          offsetRange(box, 2, topQ_));
    } else {
      const std::uint64_t present = biomes_->presentIn(box, workspace);
      const std::uint64_t own = std::uint64_t{1} << biome_;
      weight = {present == own ? 1.0f : 0.0f, (present & own) != 0 ? 1.0f : 0.0f};
    }
    return inverted_ ? 1 - weight : weight;
  }

  By by_;
  bool inverted_;
  Noise noise_;
  float threshold_;
  float softness_;
  std::int32_t bottomQ_;
  std::int32_t topQ_;
  float fade_;
  std::shared_ptr<const BiomeMap> biomes_;
  std::size_t biome_ = 0;
  std::optional<Outline> area_;
  OpList ops_;
  bool afresh_;
  bool replacesRooms_;
};

std::vector<Parameter> maskParameters() {
  std::vector<Parameter> parameters{
      param::choice("by", {"noise", "height", "biome", "box", "circle", "polygon"},
                    "What decides the places."),
      param::flag("invert", false, "Keeps the result everywhere else instead."),
      param::frequency("frequency", 0.01, "By noise: of the patches."),
      param::number("threshold", 0, -1, 1, "By noise: the value above which the ops act."),
      param::number("softness", 0.1, 0.01, 1, "By noise: the fade on each side of the threshold."),
      param::level("bottom", 0, "By height: where the ops start to act."),
      param::level("top", 0.5, "By height: where they stop."),
      param::voxels("fade", 16, 1, 512, "By height or by an area: the width of the fade."),
      param::name("biome", "By biome: the `id` of the biome.")};
  std::ranges::copy(areaParameters(), std::back_inserter(parameters));
  parameters.push_back(param::list(param::Kind::ops, "The ops to confine."));
  return parameters;
}

}  // namespace

const OpType& maskOp() {
  static const OpType kType{
      "mask", Role::combiner,
      "Runs its ops on the field so far, and keeps their result only in places, fading between. A "
      "box whose corners have a z ends at those heights.",
      maskParameters(), construct<Mask>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
