// Rooms, and the tunnels that join them into one cave.
#include "field/shape_union.h"
#include "math/noise.h"
#include "ops/sources/room_layout.h"

namespace VoxelForgeCore::detail {
namespace {

/// Rounds the corner between a room's flat floor and its walls.
constexpr float kFloorRounding = 4;
/// Where two rooms are within this of equally near, neither has its full weight.
constexpr float kRoomBorder = 5;
constexpr double kTunnelSegmentVoxels = 96;

class RoomGraph final : public Op {
 public:
  RoomGraph(const OpSpec& spec, OpContext& context)
      : afresh_(context.openDistance()),
        layout_(std::make_shared<RoomLayout>(spec, context)),
        rules_{5 * spec.number("level_bias"), spec.number("loop_probability"),
               spec.number("max_loop_length"), spec.integer("origin_links"),
               spec.flag("toward_origin")},
        blend_(spec.real("blend")),
        relief_(spec.real("floor_relief")),
        minTunnelRadius_(spec.number("min_tunnel_radius")),
        maxTunnelRadius_(spec.number("max_tunnel_radius")),
        sway_(spec.number("tunnel_sway")),
        mouthOffset_(spec.number("mouth_offset")),
        reliefNoise_(Noise::planar(hashWords(context.seedFor(spec), 0),
                                   spec.number("floor_relief_frequency"), 1)) {
    spec.requireOrder("min_tunnel_radius", "max_tunnel_radius");
    // A sample pays for every shape that overlaps it.
    if (spec.number("max_radius") > 2 * spec.number("spacing")) {
      spec.fail("has a max_radius of more than twice its spacing");
    }
    if (spec.number("max_tunnel_radius") > spec.number("spacing") / 4) {
      spec.fail("has a max_tunnel_radius of more than a quarter of its spacing");
    }
    if (context.rooms) {
      spec.fail("cannot join the open sdf of another room_graph: put an sdf_carve between them");
    }
    context.rooms = layout_;
    context.placesEvery(spec.number("spacing"));
  }

  Channels writes() const override { return kDistance; }

  void evaluate(Block& block) const override {
    beginDistance(afresh_, block);
    const Cave& cave = caveNear(block.points.box, block.workspace);
    cave.tunnels.joinInto(block.sdf, block);

    std::optional<Nearest> nearest;
    for (const NearRoom& near : cave.rooms) {
      const Part part = block.workspace.culling() ? partMet(near, block) : Part::floor;
      if (part == Part::none) {
        continue;
      }
      Arena& arena = block.arena();
      if (!nearest) {
        nearest = {
            {}, arena.filled(block.size(), kFarDistance), arena.filled(block.size(), kFarDistance)};
      }
      if (part == Part::floor && nearest->relief.empty()) {
        nearest->relief = reliefNoise_.sample(block.points, arena);
      }
      joinRoom(near.room, *nearest, block);
    }
    forEach(nearest ? block.size() : 0, [block, near = nearest.value_or(Nearest{})](std::size_t i) {
      block.roomWeight[i] = smoothStep(1.5f - near.first[i] * (1.5f / kRoomInfluence)) *
                            smoothStep((near.second[i] - near.first[i]) * (1 / kRoomBorder));
    });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    beginDistance(afresh_, bounds);
    const Cave& cave = caveNear(box, workspace);
    bounds.sdf = cave.tunnels.bound(box, bounds.sdf);
    for (const auto& [reach, room] : cave.rooms) {
      if (!reach.meets(box)) {
        continue;
      }
      const Range walls = room.shape.bound(box);
      if (walls.low < bounds.sdf.high + blend_) {
        const Range underFloor =
            reliefNoise_.bound(box) * reliefIn(room) - offsetRange(box, 2, toQ(room.floorZ));
        bounds.sdf =
            smoothLesser(bounds.sdf, smoothGreater(walls, underFloor, kFloorRounding), blend_);
      }
    }
  }

  std::optional<Vec3d> anchorNear(double x, double y) const override {
    const Room room = layout_->roomAt(layout_->network().nearestSite(x, y));
    Vec3d anchor = room.centre;
    if (const Vec3d outward{x, y, 0}; anchor.x == 0 && anchor.y == 0) {
      // The spine passes through the middle of the origin room's floor, so the anchor moves aside.
      anchor = outward * (0.5 * room.radius / greater(length(outward), 1));
    }
    anchor.z = room.floorZ + reliefNoise_.at(toQ(anchor)) * reliefIn(room);
    return anchor;
  }

 private:
  struct Cave {
    ShapeUnion tunnels;
    std::vector<NearRoom> rooms;

    std::size_t heapBytes() const { return tunnels.heapBytes() + heapBytesOf(rooms); }
  };

  /// For each sample: the floors' relief, once a floor matters, and the distances to the two
  /// nearest rooms so far.
  struct Nearest {
    std::span<float> relief;
    std::span<float> first;
    std::span<float> second;
  };

  /// A low room keeps its headroom.
  float reliefIn(const Room& room) const {
    return lesser(relief_, static_cast<float>(0.35 * room.halfHeight));
  }

  /// How much of a room can change a bit of the block.
  enum class Part { none, walls, floor };

  Part partMet(const NearRoom& near, const Block& block) const {
    const BoxQ& box = block.points.box;
    if (!near.reach.meets(box)) {
      return Part::none;
    }
    const Range walls = near.room.shape.bound(box);
    const Range underFloor =
        Range::around(reliefIn(near.room) + 0.1f) - offsetRange(box, 2, toQ(near.room.floorZ));
    const float least = greater(walls.low, underFloor.low);
    // A room that far away has no weight, and takes none from a nearer room.
    if (least > kRoomInfluence + kRoomBorder + 1 && least > rangeOf(block.sdf).high + blend_) {
      return Part::none;
    }
    return underFloor.high + kFloorRounding < walls.low ? Part::walls : Part::floor;
  }

  void joinRoom(const Room& room, const Nearest& nearest, const Block& block) const {
    const Arena::Scope scope(block.arena());
    const std::span<float> walls = room.shape.distances(block.points, block.arena());
    const std::span<float> noise =
        nearest.relief.empty() ? block.arena().filled(block.size(), 0.0f) : nearest.relief;
    forEach(block.size(), [=, floorQ = toQ(room.floorZ), relief = reliefIn(room), id = room.id,
                           blend = blend_](std::size_t i) {
      const float underFloor = noise[i] * relief - offsetVoxels(block.points.z[i], floorQ);
      const float own = smoothGreater(walls[i], underFloor, kFloorRounding);
      const float first = nearest.first[i];
      const std::int32_t before = block.room[i];
      block.sdf[i] = smoothLesser(block.sdf[i], own, blend);
      block.room[i] = own < first ? id : before;
      nearest.second[i] = lesser(nearest.second[i], greater(first, own));
      nearest.first[i] = lesser(first, own);
    });
  }

  /// A tunnel runs from centre to centre, so that it meets the others even in a small room.
  void addTunnel(const Link& link, ShapeUnion& tunnels) const {
    Random random(link.seed);
    const auto mouthOf = [&](const NetworkSite& site) {
      const Room room = layout_->roomAt(site);
      const double z =
          room.centre.z + random.between(-mouthOffset_, mouthOffset_) * room.halfHeight;
      return Vec3d{room.centre.x, room.centre.y,
                   greater(z, lesser(room.floorZ + minTunnelRadius_, room.centre.z))};
    };
    const Vec3d start = mouthOf(link.from);
    const Vec3d way = mouthOf(link.to) - start;
    const double distance = greater(length(way), 1);
    const double sway = lesser(sway_, 0.25 * distance);
    const int segments = 2 + static_cast<int>(distance / kTunnelSegmentVoxels);
    Vec3d from = start;
    double fromRadius = random.between(minTunnelRadius_, maxTunnelRadius_);
    for (int segment = 1; segment <= segments; ++segment) {
      Vec3d to = start + way * (static_cast<double>(segment) / segments);
      if (segment < segments) {
        to = to + Vec3d{-way.y, way.x, 0} * (random.between(-sway, sway) / distance);
        to.z += 0.3 * random.between(-sway, sway);
      }
      const double toRadius = random.between(minTunnelRadius_, maxTunnelRadius_);
      tunnels.add(Shape::capsule(from, to, fromRadius, toRadius));
      from = to;
      fromRadius = toRadius;
    }
  }

  const Cave& caveNear(const BoxQ& box, Workspace& workspace) const {
    return workspace.gathered(this, box, [this](const BoxQ& window) {
      const double reach = kFarDistance + blend_ + 1;
      Cave cave{{window, kFarDistance, blend_}};
      for (const Room& room : layout_->roomsNear(window, reach)) {
        cave.rooms.push_back({room.shape.reach(kFarDistance + blend_), room});
      }
      for (const Link& link :
           layout_->network().linksNear(window, reach + maxTunnelRadius_ + sway_, rules_)) {
        addTunnel(link, cave.tunnels);
      }
      return cave;
    });
  }

  bool afresh_;
  std::shared_ptr<RoomLayout> layout_;
  LinkRules rules_;
  float blend_;
  float relief_;
  double minTunnelRadius_;
  double maxTunnelRadius_;
  double sway_;
  double mouthOffset_;
  Noise reliefNoise_;
};

}  // namespace

const OpType& roomGraphOp() {
  static const OpType kType{
      "room_graph",
      Role::source,
      "Writes to `sdf` rooms joined by tunnels, all connected to a room around the spine, and "
      "writes `room`.",
      {param::voxels("spacing", 128, 32, 2048,
                     "Width of a grid cell, which holds at most one room."),
       param::share("probability", 0.35, "Share of cells with a room. One in nine always has one."),
       param::voxels("min_radius", 16, 4, 128, "Least radius of a room."),
       param::voxels("max_radius", 40, 4, 128,
                     "Greatest radius of a room; at most twice the spacing."),
       param::number("height_ratio", 0.4, 0.25, 2, "A room's half-height over its radius."),
       param::share("shape_variety", 0.5,
                    "At 1, half the rooms are boxes or capsules rather than ellipsoids."),
       param::share("min_floor_cut", 0.5,
                    "Depth of the flat floor below the centre, in half-heights."),
       param::share("max_floor_cut", 0.8,
                    "Greatest such depth. With both at 1, floors are hardly cut."),
       param::voxels("floor_relief", 5, 0, 16, "How far a floor rises and falls."),
       param::frequency("floor_relief_frequency", 0.015, "Frequency of that relief."),
       param::voxels("origin_radius", 48, 4, 128, "Radius of the room around the spine."),
       param::count("origin_links", 4, 1, 16, "The most tunnels that end in that room."),
       param::voxels("min_tunnel_radius", 6, 1, 32,
                     "Least radius of a tunnel, which tapers from bend to bend."),
       param::voxels("max_tunnel_radius", 8, 1, 32,
                     "Greatest radius of a tunnel; at most a quarter of the spacing."),
       param::flag("toward_origin", true,
                   "Each room links to one nearer the origin. If false it links to any, and the "
                   "cave may split."),
       param::share("level_bias", 0.5,
                    "How strongly a room prefers a neighbour at its own height."),
       param::share("loop_probability", 0.4, "Chance of a further tunnel between two near rooms."),
       param::voxels("max_loop_length", 200, 0, 4096,
                     "Greatest length of such a tunnel. It spans at most three cells."),
       param::voxels("tunnel_sway", 15, 0, 64, "How far a tunnel bends sideways."),
       param::share("mouth_offset", 0.5,
                    "How far above or below a room's centre a tunnel may end, in half-heights."),
       param::voxels("blend", 4, 0, 16, "Rounding where rooms and tunnels meet."),
       param::number("plain_weight", 1, 0, 1000,
                     "Weight, against the ops' `pool_weight`, of a room drawing none.")},
      construct<RoomGraph>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
