#include "ops/placed/ground.h"

#include <algorithm>
#include <array>

namespace VoxelForgeCore::detail {

Earthwork::Earthwork(Outline outline, float fade, const OpSpec& spec, OpContext& context)
    : outline_(std::make_shared<const Outline>(std::move(outline))),
      fade_(fade),
      baseQ_(toQ(context.extent.bottom)) {
  context.places.emplace(foldName(spec.id), outline_);
}

std::vector<double> groundAt(std::span<const Vec3d> positions, const OpContext& context) {
  Workspace workspace(true);
  Axes coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = workspace.arena.array<std::int32_t>(positions.size());
    std::ranges::transform(positions, along.begin(),
                           [axis](const Vec3d& position) { return toQ(position[axis]); });
    coordinates[axis] = along;
  }
  Columns columns(Points::scattered(coordinates), false, workspace);
  for (const HeightOp* producer : context.heightProducers) {
    if (producer->reach().meets(columns.points.box)) {
      const Arena::Scope scope(workspace.arena);
      producer->evaluate(columns);
    }
  }
  std::vector<double> heights;
  for (const float height : columns.height) {
    heights.push_back(
        clampTo(context.extent.bottom + height, context.extent.bottom, context.extent.top));
  }
  return heights;
}

double heightOf(const Row& point, const OpSpec& spec, const OpContext& context) {
  if (point.size() < 3) {
    return groundAt(std::array{positionOf(point)}, context).front();
  }
  context.requireInStratum(spec, "a point at", point[2]);
  return point[2];
}

}  // namespace VoxelForgeCore::detail
