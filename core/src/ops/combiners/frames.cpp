// Frames run a nested list at moved positions. It writes the same channels as the ops outside.
#include <algorithm>
#include <tuple>
#include <utility>

#include "field/op.h"
#include "math/displacement.h"

namespace VoxelForgeCore::detail {
namespace {

/// Limits on all the frames around one op together, which bound the features that a block can meet.
constexpr double kMostTotalWarp = 128;
constexpr double kMostTotalScale = 4;

void setTotalWarp(double voxels, const OpSpec& spec, OpContext& context) {
  context.totalWarp = voxels;
  if (voxels > kMostTotalWarp) {
    spec.fail("and the warps around it have strengths that add up to more than " +
              formatNumber(kMostTotalWarp));
  }
}

/// `Move` maps points and boxes into the frame, and a place back out of it.
template <typename Move>
class Frame final : public Op {
 public:
  Frame(const OpSpec& spec, OpContext& context) : move_(spec, context) {
    const auto outside =
        std::tuple(context.extent, context.waterZ, context.totalWarp, context.totalScale);
    move_.enter(spec, context);
    const int generation = context.distance.generation;
    const bool wasReproduced = std::exchange(context.distance.isReproduced, false);
    const std::shared_ptr<const Altitudes> ground = context.altitudes;
    ops_ = OpList(spec.ops, context);
    if (context.altitudes && context.altitudes != ground) {
      context.altitudes = std::make_shared<const Altitudes>(
          [this, inside = context.altitudes](const Points& points, Workspace& workspace) {
            return (*inside)(move_.apply(points, workspace.arena), workspace);
          });
    }
    if (context.distance.generation == generation) {
      context.distance.isReproduced = wasReproduced;
    }
    std::tie(context.extent, context.waterZ, context.totalWarp, context.totalScale) = outside;
  }

  Channels writes() const override { return ops_.writes(); }

  void evaluate(Block& block) const override {
    Block inside = block.at(move_.apply(block.points, block.arena()));
    ops_.evaluate(inside);
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    const std::int32_t columnStepQ =
        std::exchange(bounds.columnStepQ, Move::kKeepsColumns ? bounds.columnStepQ : 0);
    ops_.bound(move_.bound(box), bounds, workspace);
    bounds.columnStepQ = columnStepQ;
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    const std::optional<Vec3d> anchor = ops_.anchorNear(x, y);
    return anchor ? std::optional(move_.invert(*anchor)) : std::nullopt;
  }

 private:
  Move move_;
  OpList ops_;
};

struct Warp : Displacement {
  static constexpr bool kKeepsColumns = false;

  Warp(const OpSpec& spec, const OpContext& context)
      : Displacement(context.seedFor(spec), spec.number("strength"), spec.number("frequency"),
                     spec.integer("octaves"), spec.flag("level")) {}

  static void enter(const OpSpec& spec, OpContext& context) {
    setTotalWarp(context.totalWarp + spec.number("strength"), spec, context);
  }
};

/// Stretches heights about the stratum's middle.
class VerticalScale {
 public:
  static constexpr bool kKeepsColumns = true;

  VerticalScale(const OpSpec& spec, const OpContext& context)
      : middleQ_(toQ(context.extent.at(0.5))), scale_(spec.number("scale")) {}

  void enter(const OpSpec& spec, OpContext& context) const {
    context.totalScale *= scale_;
    if (context.totalScale > kMostTotalScale || context.totalScale < 1 / kMostTotalScale) {
      spec.fail("and the scales around it multiply to more than " + formatNumber(kMostTotalScale) +
                ", or to less than its inverse");
    }
    // Inside a squashed frame, the warps around it move a height further.
    setTotalWarp(context.totalWarp / std::min(scale_, 1.0), spec, context);
    const auto inside = [this](double z) { return toVoxels(moved(toQ(z))); };
    const Extent& extent = context.extent;
    context.extent = {inside(extent.bottom), inside(extent.top), inside(extent.innerBottom),
                      inside(extent.innerTop)};
    if (context.waterZ) {
      context.waterZ = inside(*context.waterZ);
    }
  }

  Points apply(Points points, Arena& arena) const {
    const auto movedAll = [&](Coordinates heights) {
      const auto result = arena.array<std::int32_t>(heights.size());
      forEach(heights.size(), [=, *this](std::size_t i) { result[i] = moved(heights[i]); });
      return result;
    };
    if (scale_ != 1) {
      points.z = movedAll(points.z);
      points.box = bound(points.box);
      if (points.grid) {
        (*points.grid)[2] = movedAll((*points.grid)[2]);
      }
    }
    return points;
  }

  BoxQ bound(const BoxQ& box) const {
    return {{box.low.x, box.low.y, moved(box.low.z)}, {box.high.x, box.high.y, moved(box.high.z)}};
  }

  Vec3d invert(const Vec3d& place) const {
    return {place.x, place.y, mix(toVoxels(middleQ_), place.z, scale_)};
  }

 private:
  std::int32_t moved(std::int32_t zQ) const {
    return middleQ_ + static_cast<std::int32_t>((zQ - middleQ_) / scale_);
  }

  std::int32_t middleQ_;
  double scale_;
};

}  // namespace

const OpType& warpOp() {
  static const OpType kType{
      "warp",
      Role::frame,
      "Bends whatever its ops make, by moving each position with noise.",
      {param::voxels("strength", 8, 0, 64, "The furthest that a position moves along an axis."),
       param::frequency("frequency", 0.015, "Frequency of the bends."), param::octaves(1),
       param::flag("level", false, "Moves only x and y, and alike at every height."),
       param::list(param::Kind::ops, "The ops to bend.")},
      construct<Frame<Warp>>};
  return kType;
}

const OpType& verticalScaleOp() {
  static const OpType kType{
      "vertical_scale",
      Role::frame,
      "Stretches whatever its ops make along z. They still fill the stratum from seal to seal.",
      {param::number("scale", 1, 0.25, 4, "Above 1 makes shapes taller."),
       param::list(param::Kind::ops, "The ops to stretch.")},
      construct<Frame<VerticalScale>>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
