#include "ops/sources/room_layout.h"

#include "math/trigonometry.h"

namespace VoxelForgeCore::detail {
namespace {

SiteNetwork networkFor(const OpSpec& spec, const OpContext& context) {
  const double margin =
      spec.number("max_radius") * spec.number("height_ratio") + context.totalWarp + 4;
  return {{context.seedFor(spec), spec.number("spacing")},
          spec.number("probability"),
          context.extent.clearOfSeals(0, margin),
          context.extent.clearOfSeals(1, margin)};
}

}  // namespace

BoxQ Room::reach(double distance) const {
  return BoxQ::at(toQ(centre))
      .grown(toQ(Vec3d{radius + distance, radius + distance, halfHeight + distance}))
      .joined(shape.reach(static_cast<float>(distance)));
}

RoomLayout::RoomLayout(const OpSpec& roomGraph, const OpContext& context)
    : minRadius_(roomGraph.number("min_radius")),
      maxRadius_(roomGraph.number("max_radius")),
      originRadius_(roomGraph.number("origin_radius")),
      heightRatio_(roomGraph.number("height_ratio")),
      variety_(roomGraph.number("shape_variety")),
      minFloorCut_(roomGraph.number("min_floor_cut")),
      maxFloorCut_(roomGraph.number("max_floor_cut")),
      plainWeight_(roomGraph.number("plain_weight")),
      frameScale_(context.totalScale),
      frameWarp_(context.totalWarp),
      network_(networkFor(roomGraph, context)) {
  roomGraph.requireOrder("min_radius", "max_radius");
  roomGraph.requireOrder("min_floor_cut", "max_floor_cut");
}

Room RoomLayout::roomAt(const NetworkSite& site) const {
  Random random(site.seed);
  const double drawnRadius = random.between(minRadius_, maxRadius_);
  const double radius = site.isOrigin() ? originRadius_ : drawnRadius;
  const double halfHeight = radius * heightRatio_;
  const double floorZ = site.position.z - halfHeight * random.between(minFloorCut_, maxFloorCut_);
  const Vec3d heading = headingOfTurns(random.unit());
  const double narrowing = random.between(0.75, 1);
  const double form = site.isOrigin() ? 1 : random.unit();

  Shape shape = Shape::ellipsoid(
      site.position, {radius, site.isOrigin() ? radius : radius * narrowing, halfHeight}, heading);
  if (form < 0.3 * variety_) {
    const Vec3d half{0.75 * radius, 0.7 * radius * narrowing, halfHeight};
    shape = Shape::roundedBox(site.position, half, 0.6 * lesser(half.y, half.z), heading);
  } else if (form < 0.5 * variety_) {
    const double girth = lesser(halfHeight, radius);
    shape = Shape::capsule(site.position - heading * (radius - girth),
                           site.position + heading * (radius - girth), girth);
  }
  const std::int32_t id = (site.cell.x & 0x7fff) << 15 | (site.cell.y & 0x7fff);
  return {site.position, radius, halfHeight, floorZ, shape, id, random.bits()};
}

std::vector<Room> RoomLayout::roomsNear(const BoxQ& window, double reach) const {
  std::vector<Room> rooms;
  // Off its axes a flat ellipsoid's distance is an underestimate, so the room reaches further.
  const double stretch = 1.5 / lesser(heightRatio_, 0.75);
  const double across = 1.5 * largestRadius() + reach * stretch;
  const double upright =
      largestRadius() * heightRatio_ + reach * greater(1.0, heightRatio_ / 0.75) + 1;
  const BoxQ near = window.grown(toQ(Vec3d{across, across, upright}));
  for (const NetworkSite& site : network_.sitesNear(window, across)) {
    if (!near.meets(BoxQ::at(toQ(site.position)))) {
      continue;
    }
    if (const Room room = roomAt(site); room.reach(reach).meets(window)) {
      rooms.push_back(room);
    }
  }
  return rooms;
}

}  // namespace VoxelForgeCore::detail
