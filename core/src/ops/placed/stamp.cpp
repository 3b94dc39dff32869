// A prefab or an imported model, as part of the generated terrain.
#include "asset/stamp_grid.h"
#include "field/paint.h"
#include "field/places.h"
#include "field/shape_ops.h"
#include "math/rotation.h"
#include "ops/placed/stratum_check.h"

namespace VoxelForgeCore::detail {
namespace {

enum class StampJoin { add, carve, replace };

class StampOp final : public Op {
 public:
  StampOp(const OpSpec& spec, OpContext& context)
      : grid_(spec.value("file").file.grid),
        join_(spec.choice<StampJoin>("join")),
        anchorQ_(toQ(positionOf(spec.point("at")))),
        rotation_({spec.number("yaw"), spec.number("pitch"), spec.number("roll")}),
        baseDensity_(context.baseDensity),
        reach_(turnedBox().grown(toQ(2 * kHardEdgeVoxels))) {
    requireMeetsStratum(turnedBox(), spec, context);
    for (int material = 0; material < std::ssize(grid_->hasMaterial); ++material) {
      if (!grid_->hasMaterial[material]) {
        continue;
      }
      if (std::ranges::count(*context.palette, material, &Material::id) == 0) {
        spec.fail("has rock of material " + std::to_string(material) +
                  ", which \"materials\" lacks");
      }
      paints_.emplace_back(material, Paint(material, context));
    }
    if (join_ != StampJoin::carve) {
      context.prefabs.push_back(turnedBox());
    }
  }

  Channels writes() const override {
    return kDensity | (join_ == StampJoin::carve ? 0 : Paint::kWrites);
  }
  BoxQ reach() const override { return reach_; }

  void evaluate(Block& block) const override {
    Arena& arena = block.arena();
    const std::array local{arena.array<std::int32_t>(block.size()),
                           arena.array<std::int32_t>(block.size()),
                           arena.array<std::int32_t>(block.size())};
    const std::span<float> boxDensities = arena.array<float>(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Vec3i localQ = inStamp({block.points.x[i], block.points.y[i], block.points.z[i]});
      for (int axis = 0; axis < 3; ++axis) {
        local[axis][i] = localQ[axis];
      }
      boxDensities[i] = distanceOutside(localQ, grid_->box()) * (baseDensity_ / kHardEdgeVoxels);
    }
    const std::span<float> own = grid_->densitiesAt({local[0], local[1], local[2]}, {}, arena);
    forEach(block.size(), [=, this, densities = block.density](std::size_t i) {
      own[i] = greater(own[i] * baseDensity_, boxDensities[i]);
      densities[i] = boxDensities[i] < baseDensity_ ? joined(densities[i], own[i], boxDensities[i])
                                                    : densities[i];
    });
    if (block.wants(writes() & Paint::kWrites)) {
      paint(block, {local[0], local[1], local[2]}, own);
    }
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace&) const override {
    if (reach_.meets(box)) {
      // A stamp's densities go up to twice the base density, and the density of its bounding box is
      // cut off at the same limit.
      const Range any = Range::around(2 * baseDensity_);
      bounds.density = bounds.density.joined(joined(bounds.density, any, any));
    }
  }

 private:
  BoxQ turnedBox() const {
    const auto [low, high] = grid_->box();
    BoxQ box = BoxQ::at(anchorQ_ + toQ(rotation_.toWorld(toVoxels(low))));
    for (int corner = 1; corner < 8; ++corner) {
      const Vec3i localQ{(corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
                         (corner & 4) != 0 ? high.z : low.z};
      box = box.joined(BoxQ::at(anchorQ_ + toQ(rotation_.toWorld(toVoxels(localQ)))));
    }
    return box;
  }

  /// A position outside the reach is first moved to the reach's edge, where the stamp has no effect
  /// either.
  Vec3i inStamp(Vec3i positionQ) const {
    for (int axis = 0; axis < 3; ++axis) {
      positionQ[axis] = clampTo(positionQ[axis], reach_.low[axis], reach_.high[axis]);
    }
    return toQ(rotation_.toLocal(toVoxels(positionQ - anchorQ_)));
  }

  template <typename T>
  T joined(const T& density, const T& own, const T& boxDensity) const {
    if (join_ == StampJoin::carve) {
      return greater(density, -own);
    }
    const T emptied = lesser(-boxDensity, 2 * baseDensity_);
    return lesser(join_ == StampJoin::replace ? greater(density, emptied) : density, own);
  }

  void paint(const Block& block, const Axes& localQ, std::span<const float> own) const {
    const auto materials = block.arena().array<std::int32_t>(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      materials[i] = grid_->materialAt({localQ[0][i], localQ[1][i], localQ[2][i]});
    }
    for (const auto& [material, paint] : paints_) {
      paint.apply(block, [=, id = material, scale = kHardEdgeVoxels / baseDensity_](std::size_t i) {
        return materials[i] == id ? own[i] * scale : kFarDistance;
      });
    }
  }

  std::shared_ptr<const StampGrid> grid_;
  StampJoin join_;
  Vec3i anchorQ_;
  Rotation rotation_;
  float baseDensity_;
  BoxQ reach_;
  std::vector<std::pair<int, Paint>> paints_;
};

}  // namespace

const OpType& stampOp() {
  static const OpType kType{
      .name = "stamp",
      .role = Role::modifier,
      .summary =
          "Places a stamp from `voxelforge import` or `voxelforge copy`, with its materials.",
      .parameters = {param::file(param::Kind::stamp, "The stamp."),
                     param::position("at", "Where its anchor goes."), param::yaw(),
                     param::degrees("pitch", "As for a brush."),
                     param::degrees("roll", "As for a brush."),
                     param::choice(
                         "join", {"add", "carve", "replace"},
                         "Adds its rock, cuts its shape out, or replaces its whole box.")},
      .build = construct<StampOp>,
      .isPlaced = true};
  return kType;
}

}  // namespace VoxelForgeCore::detail
