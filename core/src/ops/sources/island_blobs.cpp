// Floating islands: a disc with a gently domed top, over a few roots that taper to points.
#include <algorithm>

#include "field/op.h"
#include "field/placement.h"
#include "field/shape_union.h"
#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr float kBlobRimRounding = 4;
constexpr double kTipRadius = 1.5;

struct Island {
  /// The middle of the top.
  Vec3i summitQ;
  /// How far the top has dropped, over the squared distance from the summit.
  float curvature;
  ShapeUnion body;

  std::size_t heapBytes() const { return body.heapBytes(); }

  template <typename T>
  T cutAtTop(const T& distance, const T& x, const T& y, const T& z) const {
    return smoothGreater(distance, z + (squared(x) + squared(y)) * curvature, kBlobRimRounding);
  }
};

class IslandBlobs final : public Op {
 public:
  IslandBlobs(const OpSpec& spec, OpContext& context)
      : afresh_(context.openDistance()),
        grid_{context.seedFor(spec), spec.number("spacing")},
        probability_(spec.number("probability")),
        minRadius_(spec.number("min_radius")),
        maxRadius_(spec.number("max_radius")),
        top_(spec.number("top_height")),
        flatten_(spec.number("flatten")),
        rootDepth_(spec.number("root_depth")),
        jitter_(spec.number("vertical_jitter")),
        roots_(spec.integer("side_roots")),
        blend_(spec.real("blend")),
        extent_(context.extent) {
    spec.requireOrder("min_radius", "max_radius");
    if (maxRadius_ > grid_.spacing) {
      spec.fail("has a max_radius of more than its spacing, which would leave no gaps");
    }
    context.placesEvery(grid_.spacing);
  }

  Channels writes() const override { return kDistance; }

  void evaluate(Block& block) const override {
    beginDistance(afresh_, block);
    for (const Island& island : islandsNear(block.points.box, block.workspace)) {
      const Arena::Scope scope(block.arena());
      const std::span<float> body = island.body.distances(block);
      forEach(body.size(), [=, &island, summit = island.summitQ, blend = blend_](std::size_t i) {
        const Points& points = block.points;
        const float own = island.cutAtTop(body[i], offsetVoxels(points.x[i], summit.x),
                                          offsetVoxels(points.y[i], summit.y),
                                          offsetVoxels(points.z[i], summit.z));
        block.sdf[i] = smoothLesser(block.sdf[i], own, blend);
      });
    }
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    beginDistance(afresh_, bounds);
    for (const Island& island : islandsNear(box, workspace)) {
      if (!island.body.mayReach(box)) {
        continue;
      }
      const Vec3i& summit = island.summitQ;
      const Range own =
          island.cutAtTop(island.body.bound(box), offsetRange(box, 0, summit.x),
                          offsetRange(box, 1, summit.y), offsetRange(box, 2, summit.z));
      bounds.sdf = smoothLesser(bounds.sdf, own, blend_);
    }
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    std::optional<Vec3d> nearest;
    const auto distanceTo = [&](const Vec3d& place) {
      return length(Vec3d{place.x - x, place.y - y, 0});
    };
    const BoxQ place = BoxQ::at(toQ({x, y, 0}));
    grid_.scatter(place, 3 * grid_.spacing, probability_, [&](const Vec3d& site, Random& random) {
      // Islands that may cover the origin are passed over, since the spine bores through them.
      if (length(site) > maxRadius_ && (!nearest || distanceTo(site) < distanceTo(*nearest))) {
        nearest = toVoxels(islandAt(site, random, place).summitQ);
      }
    });
    return nearest;
  }

 private:
  /// At this distance an island no longer changes a bit of `sdf`.
  float limit() const { return kFarDistance + blend_ + 1; }

  Island islandAt(Vec3d centre, Random& random, const BoxQ& window) const {
    const double radius = random.between(minRadius_, maxRadius_);
    const double depth = rootDepth_ * radius * random.between(0.85, 1.15);
    const double rise = top_ * radius;
    centre.z =
        extent_.clearOfSeals(0.5 + jitter_ * random.between(-0.5, 0.5), (rise + depth) / 2 + 12) +
        (depth - rise) / 2;
    const double drop = rise * (1 - flatten_);
    Island island{toQ(centre + Vec3d{0, 0, rise}),
                  static_cast<float>(drop / (radius * radius)),
                  {window, limit(), blend_}};

    const Vec3d heading = headingOfTurns(random.unit());
    const Vec3d radii{radius, radius * random.between(0.75, 1), greater(0.35 * radius, rise)};
    const Vec3d crust = centre + Vec3d{0, 0, rise - drop};
    island.body.add(Shape::ellipsoid(crust, radii, heading));
    island.body.add(Shape::capsule(crust, centre + heading * (0.1 * radius) - Vec3d{0, 0, depth},
                                   0.68 * radius, kTipRadius));
    const double firstTurn = random.unit();
    for (int root = 0; root < roots_; ++root) {
      const Vec3d outward =
          headingOfTurns(firstTurn + (root + random.between(-0.3, 0.3)) / roots_) * (radius * 0.5);
      const Vec3d tip = centre + outward * 1.05 - Vec3d{0, 0, depth * random.between(0.35, 0.75)};
      island.body.add(Shape::capsule(crust + outward, tip, 0.32 * radius, kTipRadius));
    }
    return island;
  }

  const std::vector<Island>& islandsNear(const BoxQ& box, Workspace& workspace) const {
    return workspace.gathered(this, box, [this](const BoxQ& window) {
      std::vector<Island> islands;
      // Along its plane, an ellipsoid this flat affects `sdf` from up to three times as far away.
      grid_.scatter(window, maxRadius_ + 3 * (limit() + blend_), probability_,
                    [&](const Vec3d& site, Random& random) {
                      if (Island island = islandAt(site, random, window); !island.body.empty()) {
                        islands.push_back(std::move(island));
                      }
                    });
      return islands;
    });
  }

  bool afresh_;
  CellGrid grid_;
  double probability_;
  double minRadius_;
  double maxRadius_;
  double top_;
  double flatten_;
  double rootDepth_;
  double jitter_;
  int roots_;
  float blend_;
  Extent extent_;
};

}  // namespace

const OpType& islandBlobsOp() {
  static const OpType kType{
      "island_blobs",
      Role::source,
      "Writes to `sdf` floating islands with flat tops and pointed roots.",
      {param::voxels("spacing", 112, 32, 2048,
                     "Width of a grid cell, which holds at most one island."),
       param::share("probability", 0.5, "Chance that a cell has an island."),
       param::voxels("min_radius", 24, 6, 128, "Least radius of an island."),
       param::voxels("max_radius", 48, 6, 128,
                     "Greatest radius of an island; at most the spacing."),
       param::share("top_height", 0.2, "Height of the summit above the centre, in radii."),
       param::share("flatten", 0.6,
                    "At 1 the top is level; at 0 it drops to the centre's height at the rim."),
       param::number("root_depth", 0.7, 0.1, 3,
                     "Depth of the main root below the centre, in radii."),
       param::count("side_roots", 4, 0, 8, "Shorter roots around the main one."),
       param::share("vertical_jitter", 0.6,
                    "Share of the free height over which islands are spread."),
       param::voxels("blend", 6, 0, 16, "Rounding between roots, and between islands.")},
      construct<IslandBlobs>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
