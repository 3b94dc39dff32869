#include "field/height_op.h"

#include "field/column_cache.h"

namespace VoxelForgeCore::detail {
namespace {

/// Heights reach thousands of voxels, where a float's steps are wider than they are for densities.
constexpr float kRoundingMargin = 4e-3f;

}  // namespace

HeightList::HeightList(std::span<const OpSpec> specs, OpContext& context) {
  const std::size_t before = context.heightProducers.size();
  for (const OpSpec& spec : specs) {
    ops_.push_back(spec.type->buildHeight(spec, context));
    context.heightProducers.push_back(ops_.back().get());
  }
  context.heightProducers.resize(before);
}

void HeightList::evaluate(Columns& columns) const {
  for (const auto& op : ops_) {
    const Arena::Scope scope(columns.arena());
    op->evaluate(columns);
  }
}

void HeightList::bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const {
  for (const auto& op : ops_) {
    op->bound(box, bounds, workspace);
    bounds.height = bounds.height.padded(kRoundingMargin + magnitude(bounds.height).high * 1e-6f);
  }
}

std::span<float> Surface::evaluate(const Points& columns, bool raw, Workspace& workspace) const {
  Columns ground(columns, raw, workspace);
  ops_.evaluate(ground);
  return ground.height;
}

std::span<float> Surface::heights(const Points& columns, Workspace& workspace) const {
  return cachedColumns(this, columns, workspace,
                       [&](const Points& points) { return evaluate(points, false, workspace); });
}

std::span<float> Surface::rawHeights(const Points& columns, Workspace& workspace) const {
  return evaluate(columns, true, workspace);
}

Range Surface::bound(const BoxQ& box, const Bounds& bounds, Workspace& workspace) const {
  const auto exact = [&](const Points& points) { return evaluate(points, false, workspace); };
  // Once a workspace has columns, it is working near the ground and they are the cheaper bound.
  bool& nearGround = workspace.state<bool>(&ops_);
  HeightBounds loose;
  if (!nearGround) {
    ops_.bound(box, loose, workspace);
    if (magnitude(offsetRange(box, 2, baseQ_) - loose.height).low >= kFarDistance) {
      return loose.height;
    }
  }
  if (const std::optional<Range> heights = rangeOverColumns(this, box, bounds, workspace, exact)) {
    nearGround = true;
    return *heights;
  }
  if (nearGround) {
    ops_.bound(box, loose, workspace);
  }
  return loose.height;
}

}  // namespace VoxelForgeCore::detail
