#include "ops/placed/ground.h"

namespace VoxelForgeCore::detail {

Earthwork::Earthwork(Outline outline, float fade, const OpSpec& spec, OpContext& context)
    : outline_(std::make_shared<const Outline>(std::move(outline))),
      fade_(fade),
      baseQ_(toQ(context.extent.bottom)) {
  context.places.emplace(foldName(spec.id), outline_);
}

double groundAt(const Vec3d& position, const OpContext& context) {
  Workspace workspace(true);
  Columns column(Points::single(toQ(position), workspace.arena), false, workspace);
  for (const HeightOp* producer : context.heightProducers) {
    if (producer->reach().meets(column.points.box)) {
      producer->evaluate(column);
    }
  }
  return clampTo(context.extent.bottom + column.height[0], context.extent.bottom,
                 context.extent.top);
}

double heightOf(const Row& point, const OpSpec& spec, const OpContext& context) {
  if (point.size() < 3) {
    return groundAt(positionOf(point), context);
  }
  context.requireInStratum(spec, "a point at", point[2]);
  return point[2];
}

}  // namespace VoxelForgeCore::detail
