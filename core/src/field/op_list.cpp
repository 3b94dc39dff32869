#include <algorithm>

#include "field/op.h"
#include "field/placed_ops.h"

namespace VoxelForgeCore::detail {
namespace {

/// Covers the difference in rounding between an op's evaluation and its bound.
constexpr float kRoundingMargin = 1e-3f;

void boundOp(const Op& op, const BoxQ& box, Bounds& bounds, Workspace& workspace) {
  const Channels written = op.writes();
  if ((written & (kDensity | kDistance)) != 0) {
    op.bound(box, bounds, workspace);
    bounds.density = bounds.density.padded((written & kDensity) != 0 ? kRoundingMargin : 0);
    bounds.sdf = bounds.sdf.padded((written & kDistance) != 0 ? kRoundingMargin : 0);
  }
}

std::optional<Vec3d> firstAnchor(std::span<const std::unique_ptr<const Op>> ops, double x,
                                 double y) {
  for (const auto& op : ops) {
    if (const std::optional<Vec3d> anchor = op->anchorNear(x, y)) {
      return anchor;
    }
  }
  return std::nullopt;
}

std::vector<std::unique_ptr<const Op>> buildEach(std::span<const OpSpec> specs,
                                                 OpContext& context) {
  std::vector<std::unique_ptr<const Op>> ops;
  for (const OpSpec& spec : specs) {
    ops.push_back(spec.type->build(spec, context));
  }
  return ops;
}

/// Stands in a list for a run of placed ops.
class PlacedRun final : public Op {
 public:
  PlacedRun(std::span<const OpSpec> specs, OpContext& context) : ops_(buildEach(specs, context)) {
    for (const auto& op : ops_.all()) {
      writes_ |= op->writes();
    }
  }

  Channels writes() const override { return writes_; }

  void evaluate(Block& block) const override {
    ops_.forEachIn(block.points.box, block.workspace, [&](const Op& op) { runOp(op, block); });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    ops_.forEachIn(box, workspace, [&](const Op& op) { boundOp(op, box, bounds, workspace); });
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    return firstAnchor(ops_.all(), x, y);
  }

 private:
  PlacedOps<Op> ops_;
  Channels writes_ = 0;
};

}  // namespace

std::span<const OpSpec> firstRunOf(std::span<const OpSpec> specs) {
  const auto end =
      std::ranges::find(specs, false, [](const OpSpec& spec) { return spec.type->isPlaced; });
  return specs.first(greater<std::size_t>(end - specs.begin(), 1));
}

void runOp(const Op& op, Block& block) {
  const Channels written = op.writes();
  if (!block.wants(written)) {
    return;
  }
  const Arena::Scope scope(block.arena());
  op.evaluate(block);
  if ((written & kDistance) != 0) {
    *block.notes = {.upward = block.notes->upward, .waves = block.notes->waves};
  }
}

OpList::OpList(std::span<const OpSpec> specs, OpContext& context) { append(specs, context); }

void OpList::append(std::span<const OpSpec> specs, OpContext& context) {
  while (!specs.empty()) {
    const std::span<const OpSpec> run = firstRunOf(specs);
    specs = specs.subspan(run.size());
    // Among the producers of `sdf`, an op with a nested list replaces the ops that this list added.
    const DistanceState before = context.distance;
    const OpType& type = *run.front().type;
    const Op& op = *ops_.emplace_back(type.isPlaced ? std::make_unique<PlacedRun>(run, context)
                                                    : type.build(run.front(), context));
    writes_ |= op.writes();
    context.distance.producers = context.distance.generation == before.generation
                                     ? before.producers
                                     : std::vector<const Op*>();
    if ((op.writes() & kDistance) != 0) {
      context.distance.producers.push_back(&op);
    }
  }
}

void OpList::evaluate(Block& block) const {
  for (const auto& op : ops_) {
    runOp(*op, block);
  }
}

void OpList::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  for (const auto& op : ops_) {
    boundOp(*op, box, bounds, workspace);
  }
}

std::optional<Vec3d> OpList::anchorNear(double x, double y) const {
  return firstAnchor(ops_, x, y);
}

}  // namespace VoxelForgeCore::detail
