// Materials by layer, by slope, by biome and in veins.
#include "field/facing.h"
#include "math/trigonometry.h"
#include "math/tubes.h"
#include "ops/height/biome_map.h"
#include "ops/materials/material_op.h"

namespace VoxelForgeCore::detail {
namespace {

class Layer final : public MaterialOp {
 public:
  Layer(const OpSpec& spec, OpContext& context)
      : MaterialOp(spec, context),
        repeat_(spec.real("repeat")),
        thickness_(spec.real("thickness")),
        phase_(static_cast<float>(Random(seed()).unit())),
        salt_(static_cast<std::uint32_t>(seed())) {}

 private:
  bool readsHeights() const override { return repeat_ > 0; }

  std::span<float> coverAt(const Block& block, std::span<const float> heights) const override {
    const std::span<float> cover = block.arena().filled(block.size(), -kFarDistance);
    forEach(repeat_ > 0 ? block.size() : 0, [=, this](std::size_t i) {
      const float beds = heights[i] / greater(repeat_, 1) + phase_;
      const float bed = roundDown(beds);
      // Each bed has a thickness and a place of its own, or they would read as painted stripes.
      const std::uint32_t key =
          static_cast<std::uint32_t>(static_cast<std::int32_t>(bed)) * kCellFactors[2] + salt_;
      const std::uint32_t hash = (key ^ key >> 15) * kStirFactor;
      const float width =
          static_cast<float>(static_cast<std::int32_t>(hash >> 24)) / 256 * 1.6f + 0.2f;
      const float middle =
          static_cast<float>(static_cast<std::int32_t>(hash >> 16 & 255)) / 256 * 0.4f + 0.3f;
      cover[i] = std::abs(beds - bed - middle) * repeat_ - width * thickness_ / 2;
    });
    return cover;
  }

  float repeat_;
  float thickness_;
  float phase_;
  std::uint32_t salt_;
};

class Slope final : public MaterialOp {
 public:
  Slope(const OpSpec& spec, OpContext& context)
      : MaterialOp(spec, context),
        facing_(spec, context),
        upward_{cosineOf(spec.real("max_angle")), cosineOf(spec.real("min_angle"))} {
    spec.requireOrder("min_angle", "max_angle");
  }

 private:
  /// 0 and 180 degrees give values far past 1 and -1, so a range that ends there has no edge on a
  /// level floor or ceiling.
  static float cosineOf(float degrees) {
    return degrees == 0 ? 4 : (degrees == 180 ? -4 : cosineOfTurns(degrees / 360));
  }

  std::span<float> coverAt(const Block& block, std::span<const float>) const override {
    const std::span<const float> upward = facing_.upward(block);
    const std::span<float> cover = block.arena().array<float>(block.size());
    forEach(block.size(), [cover, upward, allowed = upward_](std::size_t i) {
      cover[i] = 8 * greater(allowed.low - upward[i], upward[i] - allowed.high);
    });
    return cover;
  }

  Facing facing_;
  Range upward_;
};

class Biome final : public MaterialOp {
 public:
  Biome(const OpSpec& spec, OpContext& context)
      : MaterialOp(spec, context),
        map_(BiomeMap::require(spec, context)),
        biome_(map_->indexNamedBy(spec)),
        fringe_(Noise::planar(seed(), 0.04, 3)) {}

 private:
  /// The biome's weight must lead the others', give or take a ragged fringe.
  std::span<float> coverAt(const Block& block, std::span<const float>) const override {
    const Points columns = block.points.columns();
    const std::size_t count = columns.size();
    const std::span<float> weights = map_->weights(columns, block.workspace);
    const std::span<float> rival = block.arena().filled(count, 0.0f);
    for (std::size_t biome = 0; biome < map_->size(); ++biome) {
      forEach(biome != biome_ ? count : 0, [rival, other = &weights[biome * count]](std::size_t i) {
        rival[i] = greater(rival[i], other[i]);
      });
    }
    const std::span<float> fringe = fringe_.sample(columns, block.arena());
    const std::span<float> cover = block.arena().array<float>(block.size());
    forEachInColumns(block.points,
                     [=, own = &weights[biome_ * count]](std::size_t i, std::size_t column) {
                       cover[i] = 64 * (rival[column] - own[column] * (1 + fringe[column]));
                     });
    return cover;
  }

  std::shared_ptr<const BiomeMap> map_;
  std::size_t biome_;
  Noise fringe_;
};

class Vein final : public MaterialOp {
 public:
  Vein(const OpSpec& spec, OpContext& context)
      : MaterialOp(spec, context),
        tubes_(seed(), {spec.number("frequency"), 2}),
        patches_(hashWords(seed(), 2), {spec.number("frequency") / 2}),
        perFrequency_(1 / spec.real("frequency")),
        radius_(spec.real("radius")),
        threshold_(0.6f - 1.2f * spec.real("abundance")) {}

 private:
  /// Noise changes by about its frequency in a voxel, which turns its values into distances.
  template <typename T>
  T outsidePatch(const T& patch) const {
    return (threshold_ - patch) * perFrequency_;
  }

  bool mayCover(const BoxQ& box, Workspace&) const override {
    return outsidePatch(patches_.bound(box)).low < kPaintReach;
  }

  std::span<float> coverAt(const Block& block, std::span<const float>) const override {
    const std::span<float> cover = tubes_.offCentre(block.points, block.arena());
    const std::span<float> patches = patches_.sample(block.points, block.arena());
    forEach(block.size(), [=, this](std::size_t i) {
      cover[i] = greater(cover[i] * perFrequency_ - radius_, outsidePatch(patches[i]));
    });
    return cover;
  }

  Tubes tubes_;
  Noise patches_;
  float perFrequency_;
  float radius_;
  float threshold_;
};

}  // namespace

const OpType& materialLayerOp() {
  static const OpType kType{
      "material_layer", Role::material,
      "Assigns a material between two heights, throughout or in repeating beds.",
      MaterialOp::parameters(
          kLimestoneMaterial, 0,
          {param::voxels("repeat", 0, 0, 1024, "Height from one bed to the next; 0 for no beds."),
           param::voxels("thickness", 4, 0.5, 1024, "Thickness of a bed, on average.")}),
      construct<Layer>};
  return kType;
}

const OpType& materialSlopeOp() {
  static const OpType kType{
      "material_slope", Role::material,
      "Assigns a material by the way that the newest surface faces: 0 degrees is a floor, 90 a "
      "wall, 180 a ceiling.",
      MaterialOp::parameters(
          kGrassMaterial, 3,
          {{"min_angle", param::Kind::number, "The least tilt.", "degrees", 0, 0, 180},
           {"max_angle", param::Kind::number, "The greatest tilt.", "degrees", 35, 0, 180}}),
      construct<Slope>};
  return kType;
}

const OpType& materialBiomeOp() {
  static const OpType kType{
      "material_biome", Role::material,
      "Assigns a material where one biome of a heightfield leads.",
      MaterialOp::parameters(kSandMaterial, 0, {param::name("biome", "The `id` of the biome.")}),
      construct<Biome>};
  return kType;
}

const OpType& materialVeinOp() {
  static const OpType kType{
      "material_vein", Role::material,
      "Assigns a material in winding veins, which come in patches.",
      MaterialOp::parameters(
          kIronMaterial, 0,
          {param::frequency("frequency", 0.02,
                            "Frequency of the veins' bends; a higher one packs them closer."),
           param::voxels("radius", 2.5, 0.5, 32, "Radius of a vein, roughly."),
           param::share("abundance", 0.4, "How much of the rock lies in a patch.")}),
      construct<Vein>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
