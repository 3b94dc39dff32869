#include "field/height_op.h"

namespace VoxelForgeCore::detail {
namespace {

/// Heights reach thousands of voxels, where a float's steps are wider than they are for densities.
constexpr float kHeightMargin = 4e-3f;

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
    bounds.height = bounds.height.padded(kHeightMargin + magnitude(bounds.height).high * 1e-6f);
  }
}

std::span<float> Surface::evaluate(const Points& columns, bool raw, Workspace& workspace) const {
  Columns ground(columns, raw, workspace);
  ops_.evaluate(ground);
  return ground.height;
}

CachedColumns Surface::cached(Workspace& workspace) const {
  return {this, workspace, [this, &workspace](const Points& columns) {
            return evaluate(columns, false, workspace);
          }};
}

std::span<float> Surface::heights(const Points& columns, Workspace& workspace) const {
  return cached(workspace).at(columns);
}

std::span<float> Surface::rawHeights(const Points& columns, Workspace& workspace) const {
  return evaluate(columns, true, workspace);
}

Range Surface::bound(const BoxQ& box, const Bounds& bounds, Workspace& workspace) const {
  if (const std::optional<Range> heights = cached(workspace).rangeOver(box, bounds)) {
    return *heights;
  }
  HeightBounds loose;
  ops_.bound(box, loose, workspace);
  return loose.height;
}

}  // namespace VoxelForgeCore::detail
