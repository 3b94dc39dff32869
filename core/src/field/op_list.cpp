#include "field/op.h"

namespace VoxelForgeCore::detail {
namespace {

/// Covers the difference in rounding between an op's evaluation and its bound.
constexpr float kRoundingMargin = 1e-3f;

}  // namespace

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

OpList::OpList(std::span<const OpSpec> specs, OpContext& context) {
  for (const OpSpec& spec : specs) {
    append(spec, context);
  }
}

void OpList::append(const OpSpec& spec, OpContext& context) {
  // An op that holds a list stands in the chain for all that its list adds there.
  const DistanceState before = context.distance;
  const Op& op = *ops_.emplace_back(spec.type->build(spec, context));
  writes_ |= op.writes();
  context.distance.producers = context.distance.generation == before.generation
                                   ? before.producers
                                   : std::vector<const Op*>();
  if ((op.writes() & kDistance) != 0) {
    context.distance.producers.push_back(&op);
  }
}

void OpList::evaluate(Block& block) const {
  for (const auto& op : ops_) {
    runOp(*op, block);
  }
}

void OpList::bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const {
  for (const auto& op : ops_) {
    const Channels written = op->writes();
    if ((written & (kDensity | kDistance)) != 0) {
      op->bound(box, bounds, workspace);
      bounds.density = bounds.density.padded((written & kDensity) != 0 ? kRoundingMargin : 0);
      bounds.sdf = bounds.sdf.padded((written & kDistance) != 0 ? kRoundingMargin : 0);
    }
  }
}

std::optional<Vec3d> OpList::anchorNear(double x, double y) const {
  for (const auto& op : ops_) {
    if (const std::optional<Vec3d> anchor = op->anchorNear(x, y)) {
      return anchor;
    }
  }
  return std::nullopt;
}

}  // namespace VoxelForgeCore::detail
