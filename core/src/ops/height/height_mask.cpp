// Lets a nested list of height ops act only in an area.
#include <algorithm>

#include "field/height_op.h"
#include "field/places.h"

namespace VoxelForgeCore::detail {
namespace {

class HeightMask final : public HeightOp {
 public:
  HeightMask(const OpSpec& spec, OpContext& context)
      : area_(areaOf(spec)),
        fade_(spec.real("fade")),
        perFade_((spec.flag("invert") ? 1 : -1) / fade_),
        ops_(spec.ops, context) {}

  void evaluate(Columns& columns) const override {
    Arena& arena = columns.arena();
    const std::span<float> weights = area_.distances(columns.points, fade_, arena);
    forEach(columns.size(), [=, this](std::size_t i) { weights[i] = weightAt(weights[i]); });
    if (columns.workspace.culling() && rangeOf(weights).high == 0) {
      return;
    }
    Columns masked = columns;
    masked.height = arena.copy(columns.height);
    masked.relief = arena.copy(columns.relief);
    ops_.evaluate(masked);
    forEach(columns.size(), [=](std::size_t i) {
      columns.height[i] = mix(columns.height[i], masked.height[i], weights[i]);
      columns.relief[i] = mix(columns.relief[i], masked.relief[i], weights[i]);
    });
  }

  void bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const override {
    const Range weight = weightAt(area_.bound(box, fade_));
    HeightBounds masked = bounds;
    ops_.bound(box, masked, workspace);
    bounds = {mix(bounds.height, masked.height, weight), mix(bounds.relief, masked.relief, weight)};
  }

 private:
  template <typename T>
  T weightAt(const T& distance) const {
    return smoothStep(distance * perFade_ + 0.5f);
  }

  Outline area_;
  float fade_;
  float perFade_;
  HeightList ops_;
};

std::vector<Parameter> heightMaskParameters() {
  std::vector<Parameter> parameters = areaParameters();
  parameters.insert(parameters.end(),
                    {param::flag("invert", false, "Keeps the result everywhere else instead."),
                     param::voxels("fade", 32, 1, 2048, "Width of the fade across the edge."),
                     param::list(param::Kind::heightOps, "The height ops to confine.")});
  return parameters;
}

}  // namespace

const OpType& heightMaskOp() {
  static const OpType kType{
      "height_mask",
      Role::height,
      "Runs its ops on the ground so far, and keeps their result in a circle, a box or a polygon.",
      heightMaskParameters(),
      nullptr,
      construct<HeightMask, HeightOp>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
