#include "field/height_op.h"

#include "field/placed_ops.h"

namespace VoxelForgeCore::detail {
namespace {

/// Heights reach thousands of voxels, where a float's steps are wider than they are for densities.
constexpr float kHeightMargin = 4e-3f;

void runHeightOp(const HeightOp& op, Columns& columns) {
  const Arena::Scope scope(columns.arena());
  op.evaluate(columns);
}

void boundHeightOp(const HeightOp& op, const BoxQ& box, HeightBounds& bounds,
                   Workspace& workspace) {
  op.bound(box, bounds, workspace);
  bounds.height = bounds.height.padded(kHeightMargin + magnitude(bounds.height).high * 1e-6f);
}

/// While an op is built, `context.heightProducers` includes the ops before it. That list is
/// restored at the end.
std::vector<std::unique_ptr<const HeightOp>> buildEachHeight(std::span<const OpSpec> specs,
                                                             OpContext& context) {
  std::vector<std::unique_ptr<const HeightOp>> ops;
  for (const OpSpec& spec : specs) {
    context.heightProducers.push_back(
        ops.emplace_back(spec.type->buildHeight(spec, context)).get());
  }
  context.heightProducers.resize(context.heightProducers.size() - ops.size());
  return ops;
}

/// Stands in a list for a run of placed height ops.
class PlacedHeightRun final : public HeightOp {
 public:
  PlacedHeightRun(std::span<const OpSpec> specs, OpContext& context)
      : ops_(buildEachHeight(specs, context)) {}

  void evaluate(Columns& columns) const override {
    ops_.forEachIn(columns.points.box, columns.workspace,
                   [&](const HeightOp& op) { runHeightOp(op, columns); });
  }

  void bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const override {
    ops_.forEachIn(box, workspace,
                   [&](const HeightOp& op) { boundHeightOp(op, box, bounds, workspace); });
  }

 private:
  PlacedOps<HeightOp> ops_;
};

}  // namespace

HeightList::HeightList(std::span<const OpSpec> specs, OpContext& context) {
  const std::size_t before = context.heightProducers.size();
  while (!specs.empty()) {
    const std::span<const OpSpec> run = firstRunOf(specs);
    specs = specs.subspan(run.size());
    const OpType& type = *run.front().type;
    ops_.push_back(type.isPlaced ? std::make_unique<PlacedHeightRun>(run, context)
                                 : type.buildHeight(run.front(), context));
    context.heightProducers.push_back(ops_.back().get());
  }
  context.heightProducers.resize(before);
}

void HeightList::evaluate(Columns& columns) const {
  for (const auto& op : ops_) {
    runHeightOp(*op, columns);
  }
}

void HeightList::bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const {
  for (const auto& op : ops_) {
    boundHeightOp(*op, box, bounds, workspace);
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
