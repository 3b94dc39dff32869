#include "plan/island_shapes.h"

#include "math/hash.h"
#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

float share(std::int32_t valueQ16) { return static_cast<float>(valueQ16) / 65536; }

/// Grows the box around a smooth shape's outline and faces to hold all that it can change.
BoxQ influenceOf(BoxQ smooth, float roughness, const FloatingIslandRecipeV1& recipe) {
  const float reach = shapeReach(recipe) + 1;
  const std::int32_t sideQ = toQ(reach + roughness);
  smooth.low = smooth.low - Vec3i{sideQ, sideQ, toQ((reach + roughness) / kUndersideScale)};
  smooth.high = smooth.high + Vec3i{sideQ, sideQ, toQ(reach)};
  return smooth;
}

}  // namespace

double rimDistance(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& island) {
  return toVoxels(island.radius + recipe.contourWarpSubvoxels + recipe.roughnessSubvoxels);
}

IslandShape::IslandShape(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& island)
    : originQ{island.x, island.y, island.topZ},
      roughness(floatVoxels(recipe.roughnessSubvoxels)),
      radius_(floatVoxels(island.radius)),
      levelRadius_(radius_ * share(recipe.topFlatteningQ16)),
      warp_(floatVoxels(recipe.contourWarpSubvoxels)) {
  const float thickness = floatVoxels(island.topZ - island.bottomZ);
  droop_ = lesser(0.25f * (radius_ - levelRadius_), thickness / 4);
  crust_ = lesser(droop_ + 3, thickness / 2);
  const float depth = thickness - crust_;
  const float taper = share(recipe.taperQ16);
  skirt_ = {0, 0, radius_, depth, taper};
  if (recipe.geometryVersion >= kRootedGeometry) {
    skirt_ = {0, 0, radius_, 0.3f * depth, 0.1f};
    lobes_[0] = {0, 0, 0.62f * radius_, depth, taper};
    Random random(hashWords(recipe.seed, island.id));
    const double firstTurn = random.unit();
    for (std::size_t index = 1; index < lobes_.size(); ++index) {
      const double turns = firstTurn + (static_cast<double>(index) + random.between(-0.3, 0.3)) / 6;
      const Vec3f centre =
          convert<float>(headingOfTurns(turns) * (random.between(0.36, 0.56) * radius_));
      lobes_[index] = {centre.x, centre.y, static_cast<float>(random.between(0.3, 0.42) * radius_),
                       static_cast<float>(random.between(0.42, 0.78) * depth), 0.6f * taper};
    }
  }
  const std::int32_t outlineQ = island.radius + recipe.contourWarpSubvoxels;
  bounds = influenceOf({{island.x - outlineQ, island.y - outlineQ, island.bottomZ},
                        {island.x + outlineQ, island.y + outlineQ, island.topZ}},
                       roughness, recipe);
}

ConnectorShape::ConnectorShape(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& from,
                               const FloatingIslandV1& to)
    : originQ{from.x, from.y, from.topZ},
      roughness(lesser(floatVoxels(recipe.roughnessSubvoxels),
                       floatVoxels(recipe.connectorThicknessSubvoxels) * kUndersideScale / 2)),
      rampStart_(static_cast<float>(rimDistance(recipe, from))),
      rise_(floatVoxels(to.topZ - from.topZ)),
      halfWidth_(floatVoxels(recipe.connectorWidthSubvoxels) / 2),
      thickness_(floatVoxels(recipe.connectorThicknessSubvoxels)),
      arch_(recipe.geometryVersion >= kRootedGeometry ? floatVoxels(recipe.connectorArchSubvoxels)
                                                      : 0) {
  const Vec3d span = toVoxels({to.x - from.x, to.y - from.y, 0});
  length_ = static_cast<float>(length(span));
  heading_ = convert<float>(span * (1 / length(span)));
  rampLength_ = length_ - rampStart_ - static_cast<float>(rimDistance(recipe, to));

  // Its ends are square, so their corners reach further than its sides do.
  const std::int32_t cornerQ = toQ(1.5 * halfWidth_ + 0.5 * (shapeReach(recipe) + roughness));
  BoxQ deck =
      BoxQ::at(originQ).joined(BoxQ::at({to.x, to.y, to.topZ})).grown({cornerQ, cornerQ, 0});
  deck.low.z -= toQ(thickness_ + arch_);
  bounds = influenceOf(deck, roughness, recipe);
}

std::array<Vec3d, 2> ConnectorShape::rampEnds() const {
  const Vec3d foot = toVoxels(originQ) + convert<double>(heading_) * rampStart_;
  return {foot, foot + convert<double>(heading_) * rampLength_ + Vec3d{0, 0, rise_}};
}

}  // namespace VoxelForgeCore::detail
