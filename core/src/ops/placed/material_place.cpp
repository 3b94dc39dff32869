// A material over the area of a hill, crater, pad, road or river.
#include "math/outline.h"
#include "ops/materials/material_op.h"

namespace VoxelForgeCore::detail {
namespace {

std::shared_ptr<const Outline> placeNamedBy(const OpSpec& spec, const OpContext& context) {
  const std::string& name = spec.value("place").text;
  const auto [first, end] = context.places.equal_range(foldName(name));
  if (first == end) {
    spec.fail("needs \"place\" to be the id of a hill, crater, pad, road or river before it, and " +
              quote(name) + " is not");
  }
  if (std::next(first) != end) {
    spec.fail("names several places with " + quote(name) + ": give each an id of its own");
  }
  return first->second;
}

class MaterialPlace final : public MaterialOp {
 public:
  MaterialPlace(const OpSpec& spec, OpContext& context)
      : MaterialOp(spec, context),
        outline_(placeNamedBy(spec, context)),
        margin_(spec.real("margin")),
        raggedness_(spec.real("raggedness")),
        limit_(std::abs(margin_) + raggedness_ + kPaintReach + 1),
        fringe_(Noise::planar(seed(), 0.25 / (1 + raggedness_), 3)) {}

  BoxQ reach() const override { return outline_->reach(limit_); }

 private:
  bool mayCover(const BoxQ& box, Workspace&) const override {
    return outline_->bound(box, limit_).low < limit_;
  }

  std::span<float> coverAt(const Block& block, std::span<const float>) const override {
    const Points columns = block.points.columns();
    const std::span<float> distances = outline_->distances(columns, limit_, block.arena());
    const std::span<float> fringe = fringe_.sample(columns, block.arena());
    const std::span<float> cover = block.arena().array<float>(block.size());
    forEachInColumns(block.points, [=, this](std::size_t i, std::size_t column) {
      cover[i] = distances[column] - margin_ + fringe[column] * raggedness_;
    });
    return cover;
  }

  std::shared_ptr<const Outline> outline_;
  float margin_;
  float raggedness_;
  float limit_;
  Noise fringe_;
};

}  // namespace

const OpType& materialPlaceOp() {
  static const OpType kType{
      .name = "material_place",
      .role = Role::material,
      .summary = "Assigns a material over the area of a hill, crater, pad, road or river.",
      .parameters = MaterialOp::parameters(
          kSandMaterial, 3,
          {param::name("place", "The `id` of that op."),
           param::voxels("margin", 0, -512, 512, "How far past the area's edge it goes."),
           param::voxels("raggedness", 2, 0, 256, "How far noise moves that edge in and out.")}),
      .build = construct<MaterialPlace>,
      .isPlaced = true};
  return kType;
}

}  // namespace VoxelForgeCore::detail
