// A planned cluster of floating islands, added to whatever the ops before it laid down.
#include <algorithm>

#include "field/paint.h"
#include "json/writer.h"
#include "plan/island_manifest.h"
#include "plan/island_model.h"
#include "plan/placed_plans.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr float kTurfVoxels = 1.25f;
constexpr float kSoilVoxels = 4;

/// Compact, so that the fingerprint does not depend on how manifests are laid out.
std::string canonicalCluster(const JsonValue& document) {
  const auto manifest = isRecipe(document) ? planIslands(document) : readIslands(document);
  return OrderedJson::parse(manifest.toJson()).dump();
}

class IslandCluster final : public Op {
 public:
  IslandCluster(const OpSpec& spec, OpContext& context)
      : model_(readIslands(JsonValue::parse(spec.value("cluster").text, kMaxManifestBytes))),
        offsetQ_(toQ({spec.number("x"), spec.number("y"), context.extent.bottom}) -
                 Vec3i{0, 0, recipe().bottomSubvoxels}),
        scale_(context.baseDensity / kIslandDensityLimit),
        rock_(spec.integer("material"), context),
        soil_(spec.integer("soil_material"), context),
        turf_(spec.integer("top_material"), context) {
    Route route = routeOf(model_.manifest());
    for (Vec3d& waypoint : route.waypoints) {
      waypoint = waypoint + toVoxels(offsetQ_);
    }
    publishRoute(std::move(route), spec, context);
    if (toVoxels(recipe().topSubvoxels + offsetQ_.z) > context.extent.top) {
      spec.fail("is planned for a stratum " +
                formatNumber(toVoxels(recipe().topSubvoxels - recipe().bottomSubvoxels)) +
                " voxels high, which is more than this one");
    }
    context.islandClusters.push_back(model_.manifest());
  }

  Channels writes() const override { return kDensity | Paint::kWrites; }

  void evaluate(Block& block) const override {
    const bool culling = block.workspace.culling();
    const std::span<float> own = block.arena().filled(block.size(), kIslandDensityLimit);
    if (!culling || model_.reaches(toLocal(block.points.box))) {
      const auto samples =
          model_.evaluate(toLocal(block.points, block.arena()), culling, block.arena());
      std::ranges::copy(samples.densities, own.begin());
      paint(block, samples);
    }
    if (hasOwnSeals()) {
      forEach(block.size(), [=, this](std::size_t i) {
        own[i] = lesser(own[i], model_.sealDensity(block.points.z[i] - offsetQ_.z));
      });
    }
    forEach(block.size(), [=, scale = scale_](std::size_t i) {
      block.density[i] = lesser(block.density[i], own[i] * scale);
    });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace&) const override {
    const BoxQ local = toLocal(box);
    Range own = model_.bound(local);
    if (hasOwnSeals()) {
      const Range ends = Range::of(model_.sealDensity(local.low.z))
                             .joined(Range::of(model_.sealDensity(local.high.z)));
      // From one seal to the other the density rises and then falls, by at most 1 for each voxel.
      own = lesser(own, Range{ends.low, ends.high + offsetVoxels(local.size().z, 0) / 2});
    }
    bounds.density = lesser(bounds.density, own * scale_);
  }

  /// The nearest island's middle. Side islands come first, so that a passage spares the route.
  std::optional<Vec3d> anchorNear(double x, double y) const override {
    const auto middleOf = [&](const FloatingIslandV1& island) {
      return toVoxels(Vec3i{island.x, island.y, island.topZ} + offsetQ_);
    };
    return middleOf(std::ranges::min(model_.manifest().islands, {}, [&](const auto& island) {
      const bool isOnRoute =
          std::ranges::any_of(model_.manifest().route, [&](const RoutePoint& point) {
            return point.positionQ.x == island.x && point.positionQ.y == island.y;
          });
      const Vec3d middle = middleOf(island);
      return std::pair(isOnRoute, length(Vec3d{middle.x - x, middle.y - y}));
    }));
  }

 private:
  const FloatingIslandRecipeV1& recipe() const { return model_.manifest().recipe; }
  /// Later geometry versions have no seals of their own, and rely on the stratum's.
  bool hasOwnSeals() const { return recipe().geometryVersion < kOpenBelowGeometry; }

  BoxQ toLocal(const BoxQ& box) const { return {box.low - offsetQ_, box.high - offsetQ_}; }

  Points toLocal(const Points& points, Arena& arena) const {
    Axes axes = points.grid.value_or(Axes{points.x, points.y, points.z});
    for (int axis = 0; axis < 3; ++axis) {
      const std::span<std::int32_t> moved = arena.copy(axes[axis]);
      forEach(moved.size(), [moved, by = offsetQ_[axis]](std::size_t i) { moved[i] -= by; });
      axes[axis] = moved;
    }
    return points.grid ? Points::onGrid(axes, arena) : Points::scattered(axes);
  }

  /// Where the density is saturated the cover is 2 or more, which paints nothing.
  void paint(const Block& block, const IslandModel::Samples& samples) const {
    const auto coverTo = [samples](float depth) {
      return [samples, depth](std::size_t i) {
        return greater(samples.densities[i] - (kIslandDensityLimit - 2), samples.depths[i] - depth);
      };
    };
    rock_.apply(block, coverTo(kCoordinateLimitVoxels));
    soil_.apply(block, coverTo(kSoilVoxels));
    turf_.apply(block, coverTo(kTurfVoxels));
  }

  IslandModel model_;
  /// From the manifest's coordinates to the world's.
  Vec3i offsetQ_;
  float scale_;
  Paint rock_;
  Paint soil_;
  Paint turf_;
};

}  // namespace

const OpType& islandClusterOp() {
  constexpr double kFurthest = 3'900'000;
  static const OpType kType{
      "island_cluster",
      Role::source,
      "Adds a planned cluster of floating islands with walkways between them, and its route.",
      {param::document("cluster", canonicalCluster,
                       "A `floating_islands` manifest, or a recipe to plan one from."),
       param::voxels("x", 96, -kFurthest, kFurthest, "Where the first island stands."),
       param::voxels("y", 0, -kFurthest, kFurthest, "Where the first island stands."),
       param::material("material", kStoneMaterial, "Material of the roots."),
       param::material("soil_material", kSoilMaterial, "Material of the layer under the tops."),
       param::material("top_material", kGrassMaterial, "Material of the tops.")},
      construct<IslandCluster>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
