// Evaluates a nested list apart, and joins the result to the field.
#include "field/op.h"
#include "field/shape_union.h"

namespace VoxelForgeCore::detail {
namespace {

using Stage = DistanceState::Stage;

enum class Join { unite, subtract, smoothUnite, smoothSubtract, add, replace };

class GroupOp final : public Op {
 public:
  GroupOp(const OpSpec& spec, OpContext& context)
      : join_(spec.choice<Join>("join")),
        blend_(join_ == Join::smoothUnite || join_ == Join::smoothSubtract ? spec.real("blend")
                                                                           : 0),
        baseDensity_(context.baseDensity) {
    const DistanceState outside = context.distance;
    const std::shared_ptr<RoomLayout> rooms = std::exchange(context.rooms, nullptr);
    const std::shared_ptr<const Altitudes> ground = context.altitudes;
    context.distance = {Stage::none, outside.generation + 1};
    ops_ = OpList(spec.ops, context);
    joinsShapes_ = context.distance.stage == Stage::open;
    if (joinsShapes_ == ((ops_.writes() & kDensity) != 0)) {
      spec.fail(
          joinsShapes_
              ? "both writes density and leaves an sdf open: end its ops with sdf_carve or sdf_fill"
              : "has ops that shape nothing");
    }
    if (join_ == Join::replace) {
      return;
    }
    context.distance = outside;
    context.rooms = rooms;
    context.altitudes = ground;
    if (joinsShapes_) {
      if (!adds()) {
        context.requireDistance(spec, Stage::open);
      }
      afresh_ = context.openDistance();
    }
  }

  Channels writes() const override {
    return joinsShapes_ ? kDistance
                        : kDensity | kMaterial | kGuard | (join_ == Join::replace ? kDistance : 0);
  }

  void evaluate(Block& block) const override {
    Block own(block.points, block.wanted | (writes() & kDensity), baseDensity_, block.workspace);
    std::ranges::fill(own.density, startingDensity());
    ops_.evaluate(own);
    if (join_ == Join::replace) {
      replace(own, block);
    } else if (joinsShapes_) {
      beginDistance(afresh_, block);
      forEach(block.size(),
              [=, this](std::size_t i) { block.sdf[i] = joinedShapes(block.sdf[i], own.sdf[i]); });
    } else {
      // Rock that the group adds brings its own material. The field's density has no say, since
      // it is not computed when only materials are wanted.
      const auto isOwn = [=, unites = adds()](std::size_t i) {
        return unites && own.density[i] < 0;
      };
      forEach(block.material.size(), [=](std::size_t i) {
        block.material[i] = isOwn(i) ? own.material[i] : block.material[i];
      });
      forEach(block.guard.size(),
              [=](std::size_t i) { block.guard[i] = isOwn(i) ? own.guard[i] : block.guard[i]; });
      forEach(block.size(), [=, this](std::size_t i) {
        block.density[i] = joinedDensities(block.density[i], own.density[i]);
      });
    }
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    Bounds own{Range::of(startingDensity())};
    ops_.bound(box, own, workspace);
    if (join_ == Join::replace) {
      bounds = {joinsShapes_ ? bounds.density : own.density, own.sdf};
    } else if (joinsShapes_) {
      beginDistance(afresh_, bounds);
      bounds.sdf = joinedShapes(bounds.sdf, own.sdf);
    } else {
      bounds.density = joinedDensities(bounds.density, own.density);
    }
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    return ops_.anchorNear(x, y);
  }

 private:
  bool adds() const { return join_ == Join::unite || join_ == Join::smoothUnite; }

  /// What leaves the field alone under this join.
  float startingDensity() const {
    return adds() ? baseDensity_ : (join_ == Join::add ? 0 : -baseDensity_);
  }

  template <typename T>
  T joined(const T& a, const T& b) const {
    return join_ == Join::add ? a + b
                              : (adds() ? smoothLesser(a, b, blend_) : smoothGreater(a, b, blend_));
  }

  template <typename T>
  T joinedDensities(const T& a, const T& b) const {
    return joined(clampTo(a, -baseDensity_, baseDensity_), clampTo(b, -baseDensity_, baseDensity_));
  }

  template <typename T>
  T joinedShapes(const T& a, const T& b) const {
    return joined(a, adds() || join_ == Join::add ? b : -b);
  }

  void replace(const Block& own, const Block& block) const {
    std::ranges::copy(own.sdf, block.sdf.begin());
    std::ranges::copy(own.room, block.room.begin());
    std::ranges::copy(own.roomWeight, block.roomWeight.begin());
    if (!joinsShapes_) {
      std::ranges::copy(own.density, block.density.begin());
      std::ranges::copy(own.material, block.material.begin());
      std::ranges::copy(own.guard, block.guard.begin());
    }
  }

  Join join_;
  float blend_;
  float baseDensity_;
  OpList ops_;
  /// The list ends with an open `sdf`, and that is what is joined.
  bool joinsShapes_;
  bool afresh_ = false;
};

}  // namespace

const OpType& groupOp() {
  static const OpType kType{
      "group",
      Role::combiner,
      "Evaluates its ops apart and joins the result. If they end in density, `union` adds their "
      "rock and `subtract` cuts out their air. "
      "If they end in an open `sdf`, their shapes are added to the open shapes so far, or cut out "
      "of them.",
      {param::choice("join",
                     {"union", "subtract", "smooth_union", "smooth_subtract", "add", "replace"},
                     "How the result is joined."),
       param::number("blend", 4, 0, 16,
                     "Rounding of a smooth join, in the units of the channel joined."),
       param::list(
           param::Kind::ops,
           "They start from air for a union, from zero for `add`, and otherwise from rock.")},
      construct<GroupOp>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
