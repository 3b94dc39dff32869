// Ground whose height comes from a list of height ops.
#include "field/height_op.h"

namespace VoxelForgeCore::detail {
namespace {

class Heightfield final : public Op {
 public:
  Heightfield(const OpSpec& spec, OpContext& context) {
    context.laySurface(spec);
    context.biomes = nullptr;
    surface_ = std::make_shared<const Surface>(spec, context);
    context.surface = surface_;
    context.altitudes =
        std::make_shared<const Altitudes>([this](const Points& points, Workspace& workspace) {
          Block block(points, kDensity, 0, workspace);
          evaluate(block);
          return block.density;
        });
  }

  Channels writes() const override { return kDensity | kDistance; }

  void evaluate(Block& block) const override {
    const std::span<float> heights = surface_->heights(block.points.columns(), block.workspace);
    forEachInColumns(block.points,
                     [=, baseQ = surface_->baseQ()](std::size_t i, std::size_t column) {
                       block.density[i] = offsetVoxels(block.points.z[i], baseQ) - heights[column];
                       block.sdf[i] = -block.density[i];
                     });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    bounds.density =
        offsetRange(box, 2, surface_->baseQ()) - surface_->bound(box, bounds, workspace);
    bounds.sdf = -bounds.density;
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    Workspace workspace(true);
    const float height =
        surface_->heights(Points::single(toQ({x, y, 0}), workspace.arena), workspace)[0];
    return Vec3d{x, y, toVoxels(surface_->baseQ()) + clampTo(height, -8192, 8192)};
  }

 private:
  std::shared_ptr<const Surface> surface_;
};

}  // namespace

const OpType& heightfieldOp() {
  static const OpType kType{
      "heightfield",
      Role::source,
      "Replaces the field with ground under open air.",
      {param::list(param::Kind::heightOps, "The height ops that shape the ground, in order.")},
      construct<Heightfield>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
