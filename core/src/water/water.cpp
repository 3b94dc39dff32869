#include "water/water.h"

#include "field/places.h"
#include "math/lattice.h"
#include "water/water_mesher.h"

namespace VoxelForgeCore::detail {
namespace {

BoxQ boxOf(const WaterBody& body) {
  BoxQ box = body.outline ? body.outline->reach(River::kBankVoxels) : kEverywhere;
  box.low.z = toQ(body.bottom);
  box.high.z = toQ(body.level);
  return box;
}

std::vector<Parameter> lakeParameters() {
  std::vector<Parameter> parameters = areaParameters();
  parameters.insert(
      parameters.end(),
      {param::required(param::level("level", 0, "The height of its surface.")),
       param::optional(param::voxels(
           "depth", 0, 0, 4096,
           "If set, it fills all air down to this depth, as a pool in a cave must."))});
  return parameters;
}

}  // namespace

std::optional<double> WaterBody::levelAbove(const Vec3i& positionQ) const {
  Workspace workspace(true);
  const Points point = Points::single(positionQ, workspace.arena);
  double surface = level;
  if (outline) {
    const float edge = river != nullptr ? River::kBankVoxels : 0;
    // The limit is past the middle of any river, so that its nearest stretch is found.
    constexpr float kLimit = 512;
    const std::span<float> distance = outline->distances(point, kLimit, workspace.arena);
    if (distance[0] >= edge) {
      return std::nullopt;
    }
    if (river != nullptr) {
      const std::int32_t baseQ = toQ(bottom);
      surface =
          toVoxels(baseQ) + outline->pathHeights(point, distance, edge, baseQ, workspace.arena)[0];
    }
  }
  const bool isWet = toVoxels(positionQ.z) < surface &&
                     (!altitudes || (*altitudes)(point, workspace)[0] > -seepage);
  return isWet ? std::optional(surface) : std::nullopt;
}

Water::Water(std::span<const StratumSpec> strata, const Field& field) : field_(field) {
  for (std::size_t index = 0; index < strata.size(); ++index) {
    const OpContext& context = field.stratum(index).context;
    const WaterBody sea{.level = context.waterZ.value_or(context.extent.bottom),
                        .bottom = context.extent.bottom,
                        .altitudes = context.altitudes,
                        .seepage = static_cast<float>(strata[index].seepage)};
    if (sea.level > sea.bottom) {
      bodies_.push_back(sea);
    }
    for (const OpSpec& lake : strata[index].lakes) {
      addLake(lake, sea, context);
    }
    for (const River& river : context.rivers) {
      WaterBody& body = bodies_.emplace_back(sea);
      body.level = river.course.front().position.z;
      body.seaLevel = sea.level;
      body.outline = river.outline;
      body.river = &river;
    }
  }
  std::vector<BoxQ> boxes;
  for (const WaterBody& body : bodies_) {
    boxes.push_back(boxOf(body));
  }
  tree_ = BoxTree(boxes);
}

void Water::addLake(const OpSpec& lake, const WaterBody& sea, const OpContext& context) {
  WaterBody& body = bodies_.emplace_back(sea);
  body.level = context.extent.at(context.shareOf(lake, "level", lake.number("level")));
  body.outline = std::make_shared<const Outline>(areaOf(lake));
  if (lake.number("depth") > 0) {
    body.bottom = greater(body.bottom, body.level - lake.number("depth"));
    body.altitudes = nullptr;
  }
}

std::optional<double> Water::levelAt(const Vec3d& position) const {
  const Vec3i positionQ = toWorldQ(position);
  std::optional<double> highest;
  for (const std::uint32_t index : tree_.meeting(BoxQ::at(positionQ))) {
    highest = std::max(highest, bodies_[index].levelAbove(positionQ));
  }
  return highest;
}

WaterMesh Water::surfaceIn(const TileKey& key) const {
  WaterMesher mesher(key, field_.memo());
  for (const std::uint32_t index : tree_.meeting(latticeOf(key).box())) {
    mesher.add(bodies_[index]);
  }
  return std::move(mesher).finish();
}

const OpType& lakeType() {
  static const OpType kType{"lake", Role::structure,
                            "Still water in a circle, a box or a polygon, at a level of its own.",
                            lakeParameters()};
  return kType;
}

}  // namespace VoxelForgeCore::detail
