// Sharpens steep ground into cliffs: brows are raised and feet are lowered.
#include <array>

#include "field/height_op.h"
#include "math/stencil.h"

namespace VoxelForgeCore::detail {
namespace {

class SlopeCliff final : public HeightOp {
 public:
  SlopeCliff(const OpSpec& spec, OpContext& context)
      : producers_(context.heightProducers),
        strength_(spec.real("strength")),
        minSlope_(spec.real("min_slope")),
        limit_(spec.real("limit")) {
    if (producers_.empty()) {
      spec.fail("has no slopes to work on: put structural_height before it");
    }
  }

  void evaluate(Columns& columns) const override {
    if (columns.raw) {
      return;
    }
    constexpr int kReach = 2;
    constexpr int kReachQ = kReach * kVoxelQ;
    constexpr std::array<Vec3i, 4> kOffsetsQ{
        {{-kReachQ, 0, 0}, {kReachQ, 0, 0}, {0, -kReachQ, 0}, {0, kReachQ, 0}}};
    const auto around =
        sampleAtOffsets(columns.points, kOffsetsQ, columns.arena(), [&](const Points& points) {
          Columns probe(points, true, columns.workspace);
          for (const HeightOp* producer : producers_) {
            producer->evaluate(probe);
          }
          return probe.height;
        });
    forEach(columns.size(), [this, height = columns.height, west = around[0], east = around[1],
                             south = around[2], north = around[3]](std::size_t i) {
      const float slope =
          root(squared(east[i] - west[i]) + squared(north[i] - south[i])) / (2 * kReach);
      const float prominence = height[i] - (west[i] + east[i] + south[i] + north[i]) / 4;
      height[i] +=
          clampTo(prominence * 2 * strength_, -limit_, limit_) * smoothStep(slope / minSlope_ - 1);
    });
  }

  void bound(const BoxQ&, HeightBounds& bounds, Workspace&) const override {
    bounds.height = bounds.height.padded(limit_);
  }

 private:
  std::vector<const HeightOp*> producers_;
  float strength_;
  float minSlope_;
  float limit_;
};

}  // namespace

const OpType& heightSlopeCliffOp() {
  static const OpType kType{
      "height_slope_cliff",
      Role::height,
      "Sharpens the brows and feet of steep slopes into cliffs.",
      {param::number("strength", 0.7, 0, 4,
                     "How much a column's rise over its neighbours is exaggerated."),
       param::number("min_slope", 0.5, 0.01, 8,
                     "Rise over run at which it starts; it is in full at twice this."),
       param::voxels("limit", 3, 0, 64, "The most that it moves the ground.")},
      nullptr,
      construct<SlopeCliff, HeightOp>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
