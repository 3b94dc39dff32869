// Clusters of six-sided crystals that fan out from a floor.
#include "field/paint.h"
#include "field/placement.h"
#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

/// Past this distance a crystal changes neither density nor material.
constexpr float kReach = 3;
/// How far from its site a cluster may be moved to find the floor.
constexpr double kFurthestFloor = 16;

struct Crystal {
  Vec3i footQ;
  /// Unit vectors: along the crystal, and out through three of its faces.
  Vec3f axis;
  std::array<Vec3f, 3> faces;
  float radius;
  float length;
  BoxQ reach;

  /// The greatest distance to the plane of any face, from offsets to the foot.
  template <typename T>
  T distance(const T& x, const T& y, const T& z) const {
    const auto along = [&](const Vec3f& direction) {
      return x * direction.x + y * direction.y + z * direction.z;
    };
    const T side = greater(magnitude(along(faces[0])),
                           greater(magnitude(along(faces[1])), magnitude(along(faces[2]))));
    const T height = along(axis);
    return greater(greater(side - radius, side * 0.8f + (height - length) * 0.6f), -height);
  }

  Range bound(const BoxQ& box) const {
    return distance(offsetRange(box, 0, footQ.x), offsetRange(box, 1, footQ.y),
                    offsetRange(box, 2, footQ.z))
        .padded(0.01f);
  }
};

class Crystals final : public Op {
 public:
  Crystals(const OpSpec& spec, OpContext& context)
      : grid_{context.seedFor(spec), spec.number("spacing")},
        probability_(spec.number("probability")),
        minLength_(spec.number("min_length")),
        maxLength_(spec.number("max_length")),
        count_(spec.integer("count")),
        baseDensity_(context.baseDensity),
        paint_(spec.integer("material"), context) {
    spec.requireOrder("min_length", "max_length");
    if (maxLength_ > 2 * grid_.spacing) {
      spec.fail("has a max_length of more than twice its spacing");
    }
    context.requireDistance(spec, DistanceState::Stage::closed);
    floor_ = context.distance.producers.empty() ? nullptr : context.distance.producers.front();
    if (floor_ == nullptr || !(floorNear({1000, 1000, 0}) && floorNear({1040, 1040, 0}))) {
      spec.fail("has no wide floor to grow from: put slab_void or heightfield before it");
    }
    context.placesEvery(grid_.spacing);
  }

  Channels writes() const override { return kDensity | Paint::kWrites; }

  void evaluate(Block& block) const override {
    std::span<float> nearest;
    for (const Crystal& crystal : crystalsNear(block.points.box, block.workspace)) {
      if (!block.workspace.culling() ||
          (crystal.reach.meets(block.points.box) && crystal.bound(block.points.box).low < kReach)) {
        nearest = nearest.empty() ? block.arena().filled(block.size(), kReach) : nearest;
        forEach(block.size(), [nearest, crystal, points = block.points](std::size_t i) {
          nearest[i] =
              lesser(nearest[i], crystal.distance(offsetVoxels(points.x[i], crystal.footQ.x),
                                                  offsetVoxels(points.y[i], crystal.footQ.y),
                                                  offsetVoxels(points.z[i], crystal.footQ.z)));
        });
      }
    }
    if (!nearest.empty()) {
      forEach(block.size(), [=, this](std::size_t i) {
        block.density[i] = lesser(block.density[i], densityAt(nearest[i]));
      });
      paint_.apply(block, [nearest](std::size_t i) { return nearest[i] - 0.5f; });
    }
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    for (const Crystal& crystal : crystalsNear(box, workspace)) {
      if (crystal.reach.meets(box)) {
        bounds.density = lesser(bounds.density, densityAt(lesser(crystal.bound(box), kReach)));
      }
    }
  }

 private:
  /// The edge is hard, to keep the facets. Past saturation the density rises so steeply that it no
  /// longer affects the terrain's.
  template <typename T>
  T densityAt(const T& distance) const {
    return distance * (baseDensity_ / 2) + greater(distance - 2, 0) * 1e6f;
  }

  std::optional<Vec3d> floorNear(const Vec3d& site) const {
    const std::optional<Vec3d> floor = floor_->anchorNear(site.x, site.y);
    return floor && length(Vec3d{floor->x - site.x, floor->y - site.y, 0}) <= kFurthestFloor
               ? floor
               : std::nullopt;
  }

  /// The first crystal of a cluster is its longest and most upright.
  Crystal crystalAt(const Vec3d& floor, double size, int index, Random& random) const {
    const double length = size * (index == 0 ? 1 : random.between(0.35, 0.8));
    const double radius = 1.2 + length * random.between(0.07, 0.11);
    const Vec3d outward = headingOfTurns(index * 0.382 + random.between(0, 0.2) + floor.x / 64 -
                                         std::floor(floor.x / 64));
    const Vec3d tilt =
        headingOfTurns(index == 0 ? random.between(0, 0.05) : random.between(0.06, 0.16));
    const Vec3d axis = outward * tilt.y + Vec3d{0, 0, tilt.x};
    const Vec3d across{-outward.y, outward.x, 0};
    const Vec3d over = outward * tilt.x - Vec3d{0, 0, tilt.y};
    const Vec3d foot = floor + outward * (index == 0 ? 0 : 0.08 * size) - axis * 4;
    const auto face = [&](int third) {
      return convert<float>(across * headingOfTurns(third / 3.0).x +
                            over * headingOfTurns(third / 3.0).y);
    };
    return {toQ(foot),
            convert<float>(axis),
            {face(0), face(1), face(2)},
            static_cast<float>(radius),
            static_cast<float>(length + 4),
            Shape::capsule(foot - axis * kReach, foot + axis * (length + 4 + 2 * kReach),
                           1.16 * (radius + kReach))
                .reach(0)};
  }

  const std::vector<Crystal>& crystalsNear(const BoxQ& box, Workspace& workspace) const {
    return workspace.gathered(this, box, [this](const BoxQ& window) {
      std::vector<Crystal> crystals;
      grid_.scatter(window, maxLength_ + kFurthestFloor + 16, probability_,
                    [&](const Vec3d& site, Random& random) {
                      const std::optional<Vec3d> floor = floorNear(site);
                      // Small clusters are common, and great ones rare.
                      const double size =
                          mix(minLength_, maxLength_, squared(static_cast<float>(random.unit())));
                      const bool isNear =
                          floor && BoxQ::at(toQ(*floor)).grown(toQ(1.2 * size + 16)).meets(window);
                      for (int index = 0; isNear && index < count_; ++index) {
                        if (const Crystal crystal = crystalAt(*floor, size, index, random);
                            crystal.reach.meets(window)) {
                          crystals.push_back(crystal);
                        }
                      }
                    });
      return crystals;
    });
  }

  CellGrid grid_;
  double probability_;
  double minLength_;
  double maxLength_;
  int count_;
  float baseDensity_;
  Paint paint_;
  const Op* floor_;
};

}  // namespace

const OpType& crystalsOp() {
  static const OpType kType{
      "crystals",
      Role::modifier,
      "Grows clusters of faceted crystals from the floor of a `slab_void` or a `heightfield`.",
      {param::voxels("spacing", 56, 24, 2048,
                     "Width of a grid cell, which holds at most one cluster."),
       param::share("probability", 0.5, "Chance that a cell has a cluster."),
       param::voxels("min_length", 10, 4, 96, "Least length of a cluster's longest crystal."),
       param::voxels("max_length", 44, 4, 96,
                     "Greatest length of that crystal; at most twice the spacing."),
       param::count("count", 6, 1, 12, "Crystals in a cluster."),
       param::material("material", kCrystalMaterial, "What they are made of.")},
      construct<Crystals>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
