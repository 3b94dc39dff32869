// The open space and the rock that the compiler guarantees: passages, the spine and the seals.
#include <gtest/gtest.h>

#include "load/terrain.h"
#include "ops/registry.h"
#include "tests/core/support/capsule_flood.h"
#include "tests/core/support/mesh_checks.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using Segments = std::vector<FarConnectorSegment>;
using voxelforge::test::rounds;

constexpr double kTangentOf15Degrees = 0.268;

/// Every disturbance, as often as it can occur, as a stratum's "ops".
std::string disturbances() {
  std::string ops;
  for (const OpType* type : registeredOps()) {
    if (type->role == Role::disturbance) {
      ops += std::string(ops.empty() ? "" : ",") + R"({"probability": 1, "op": )" +
             quote(type->name) + "}";
    }
  }
  return R"("ops": [)" + ops + "], ";
}

std::string betweenTwoPlains(const std::string& stratum, std::int64_t seed) {
  return worldFile(stratumOf("flat_plain") + "," + stratum + "," + stratumOf("flat_plain"), seed);
}

bool middleStratumIsPassable(const std::string& file) {
  const Segments segments = World(load(file)).farConnectorSegments();
  const auto exit = std::ranges::find(segments, 1U, &FarConnectorSegment::stratum);
  const Terrain terrain(readWorld(JsonValue::parse(file, kMaxWorldFileBytes)));
  return canReach(terrain.field, 1, std::prev(exit)->end, exit->start);
}

/// The places at height `z` that are air, though outside every one of the tubes.
std::vector<Vec3d> holesAt(const WorldView& view, double z, const Segments& tubes) {
  std::vector<Vec3d> positions;
  for (int i = 0; i < 160 * 160; ++i) {
    positions.push_back(convert<double>(Vec3i{i % 160 - 80, i / 160 - 80, 0} * 5) + Vec3d{0, 0, z});
  }
  const std::vector<float> densities = view.densitiesAt(positions);
  std::vector<Vec3d> holes;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const auto opens = [&](const FarConnectorSegment& tube) {
      return distanceToSegment(positions[i], tube.start, tube.end) < tube.radius + 3;
    };
    if (densities[i] >= 0 && std::ranges::none_of(tubes, opens)) {
      holes.push_back(positions[i]);
    }
  }
  return holes;
}

/// Places about a voxel apart along the tubes' centre lines.
std::vector<Vec3d> centreLine(const Segments& tubes) {
  std::vector<Vec3d> line;
  for (const auto& [stratum, start, end, radius] : tubes) {
    const double steps = std::ceil(length(end - start));
    for (int step = 0; step < steps; ++step) {
      line.push_back(start + (end - start) * (step / steps));
    }
  }
  return line;
}

/// Whether the player's capsule, centred at each place, touches no rock.
bool capsuleFits(const WorldView& view, const std::vector<Vec3d>& centres) {
  std::vector<Vec3d> probes;
  for (const Vec3d& centre : centres) {
    for (int corner = 0; corner < 8; ++corner) {
      probes.push_back(centre + Vec3d{(corner & 1) != 0 ? 1.36 : -1.36,
                                      (corner & 2) != 0 ? 1.36 : -1.36,
                                      (corner & 4) != 0 ? 3.52 : -3.52});
    }
  }
  return std::ranges::min(view.densitiesAt(probes)) >= 0;
}

/// The steepest rise of the real floor over eight voxels, where the passage runs through the gap.
double steepestFloor(const WorldView& view) {
  std::vector<Vec3d> floor;
  for (const Vec3d& centre : centreLine(view.farConnectorSegments())) {
    if (centre.z < -128 && centre.z > -250) {
      floor.push_back(view.firstSolidAlongSegment(centre, centre - Vec3d{0, 0, 200}, 0.02).value());
    }
  }
  double steepest = 0;
  for (std::size_t i = 8; i < floor.size(); ++i) {
    double run = 0;
    for (std::size_t step = i - 8; step < i; ++step) {
      run += std::hypot(floor[step + 1].x - floor[step].x, floor[step + 1].y - floor[step].y);
    }
    steepest = greater(steepest, std::abs(floor[i].z - floor[i - 8].z) / run);
  }
  return steepest;
}

class Structure : public ::testing::TestWithParam<std::string> {};

TEST_P(Structure, ThePlayerGetsFromArrivalToExit) {
  for (std::int64_t seed = 0; seed < rounds(6); ++seed) {
    EXPECT_TRUE(middleStratumIsPassable(betweenTwoPlains(stratumOf(GetParam()), seed)))
        << "seed " << seed;
  }
}

TEST_P(Structure, SealsAreClosedExceptAtPassages) {
  const World world(load(betweenTwoPlains(stratumOf(GetParam(), disturbances()), 3)));
  for (const double z : {-257.5, -510.5}) {
    const std::vector<Vec3d> holes = holesAt(world, z, world.farConnectorSegments());
    EXPECT_TRUE(holes.empty()) << describe(holes.front());
    EXPECT_FALSE(holesAt(world, z, {}).empty()) << "the passage itself must show";
  }
}

TEST_P(Structure, DisturbancesAddNoRockInTheSpineOrAPassage) {
  for (std::int64_t seed = 0; seed < rounds(4); ++seed) {
    const World calm(load(betweenTwoPlains(stratumOf(GetParam()), seed)));
    const World disturbed(load(betweenTwoPlains(stratumOf(GetParam(), disturbances()), seed)));
    Segments tubes = calm.farConnectorSegments();
    tubes.push_back({1, {0, 0, -256}, {0, 0, -512}, 14});
    Random random(1);
    std::vector<Vec3d> inside;
    for (const FarConnectorSegment& tube : tubes) {
      for (const Vec3d& centre : centreLine({tube})) {
        inside.push_back(randomNear(random, centre, 0.55 * tube.radius));
      }
    }
    const std::vector<float> before = calm.densitiesAt(inside);
    const std::vector<float> after = disturbed.densitiesAt(inside);
    for (std::size_t i = 0; i < inside.size(); ++i) {
      ASSERT_TRUE(before[i] < 0 || after[i] >= 0)
          << "seed " << seed << " at " << describe(inside[i]);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Archetypes, Structure, ::testing::ValuesIn(archetypeNames()),
                         [](const auto& archetype) { return archetype.param; });

TEST(Disturbances, DoAddRockElsewhere) {
  const World calm = archetypeWorld("flat_plain");
  const World disturbed(load(worldFile(stratumOf("flat_plain", disturbances()))));
  Random random(1);
  int filled = 0;
  for (int probe = 0; probe < 4000; ++probe) {
    const Vec3d position = randomNear(random, {0, 0, -128}, 128);
    filled += disturbed.isSolidAt(position) && !calm.isSolidAt(position) ? 1 : 0;
  }
  EXPECT_GT(filled, 0);
}

TEST(Passages, TheFloodRejectsCorridorsTooNarrowForThePlayer) {
  EXPECT_FALSE(middleStratumIsPassable(betweenTwoPlains(
      R"({"ops": [{"op": "lattice_corridors", "radius": 3, "blend": 0}, {"op": "sdf_carve"}],
          "params": {"passages": {"style": "straight", "min_distance": 500, "max_distance": 500}}})",
      1)));
}

TEST(Passages, EveryStyleIsUnbrokenAndFitsThePlayer) {
  for (const std::string& style : passageStyles()) {
    for (std::int64_t seed = 0; seed < rounds(8); ++seed) {
      const World world(load(worldFile(strataJoinedBy(style), seed)));
      const Segments tubes = world.farConnectorSegments();
      for (std::size_t i = 1; i < tubes.size(); ++i) {
        EXPECT_EQ(tubes[i].start, tubes[i - 1].end) << style;
      }
      EXPECT_GT(tubes.front().start.z, -128) << style;
      EXPECT_LT(tubes.back().end.z, -256) << style;
      EXPECT_TRUE(capsuleFits(world, centreLine(tubes))) << style << ", seed " << seed;
      EXPECT_FALSE(capsuleFits(world, {{900, 0, -200}}));
    }
  }
}

TEST(Passages, ASwitchbacksFloorIsWithin15Degrees) {
  for (std::int64_t seed = 0; seed < rounds(6); ++seed) {
    EXPECT_LE(steepestFloor(World(load(worldFile(strataJoinedBy("switchback"), seed)))),
              kTangentOf15Degrees)
        << "seed " << seed;
  }
  EXPECT_GT(steepestFloor(World(load(worldFile(strataJoinedBy("straight"))))), kTangentOf15Degrees);
}

/// The places along a world's passages, outside the spine, that have no rock under the tube.
int floorlessPlaces(const World& world) {
  int floorless = 0;
  for (const FarConnectorSegment& tube : world.farConnectorSegments()) {
    for (int step = 0; step <= 32; ++step) {
      const Vec3d under =
          tube.start + (tube.end - tube.start) * (step / 32.0) - Vec3d{0, 0, tube.radius + 1.5};
      floorless += std::hypot(under.x, under.y) > 18 && !world.isSolidAt(under) ? 1 : 0;
    }
  }
  return floorless;
}

TEST(Passages, ASwitchbackHasAFloorAcrossOpenSpace) {
  const auto worldOf = [](const std::string& style, const std::string& below, std::int64_t seed) {
    const std::string params = R"("params": {"passages": {"style": ")" + style + R"("}}, )";
    return World(load(worldFile(stratumOf("flat_plain", params) + "," + stratumOf(below), seed)));
  };
  for (std::int64_t seed = 0; seed < rounds(6); ++seed) {
    for (const char* below : {"crystal_chamber", "floating_islands", "surface_world", "maze"}) {
      EXPECT_EQ(floorlessPlaces(worldOf("switchback", below, seed)), 0) << below << " " << seed;
    }
  }
  EXPECT_GT(floorlessPlaces(worldOf("straight", "floating_islands", 0)), 0);
}

TEST(Spine, OnlyAnEntryOpensTheTopSeal) {
  const World closed = archetypeWorld("maze");
  const World open(load(worldFile(stratumOf("maze", R"("params": {"spine": {"entry": true}}, )"))));
  EXPECT_TRUE(holesAt(closed, -2, {}).empty());
  EXPECT_TRUE(holesAt(open, -2, {{0, {}, {0, 0, -9}, 14}}).empty());
  EXPECT_FALSE(open.isSolidAlongSegment({0, 0, 20}, {0, 0, -250}, 0.5));
  EXPECT_TRUE(open.isSolidAt({0, 0, -254}));
}

/// The spread, in centimetres, of a tile's vertices about a tube's axis.
double rippleOf(const WorldView& view, const Vec3d& start, const Vec3d& end) {
  const TileMesh mesh = meshOf(view, tileAt((start + end) * 0.5, 0));
  std::vector<double> radii;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    radii.push_back(distanceToSegment(worldPosition(mesh, vertex), start, end));
  }
  EXPECT_GT(radii.size(), 200U);
  return radii.empty() ? 0
                       : (std::ranges::max(radii) - std::ranges::min(radii)) * kCentimetresPerVoxel;
}

TEST(Walls, AStraightTunnelRipplesByAboutACentimetre) {
  const World generated(load(worldFile(strataJoinedBy("straight"))));
  const FarConnectorSegment tube = generated.farConnectorSegments().at(0);
  EXPECT_LT(rippleOf(generated, tube.start, tube.end), 1.5);

  EditBrush brush{
      EditBrush::Shape::capsule, EditBrush::Operation::carve, {-40, -9, -130}, {70, 44, -99}, 7};
  World dug = rockWorld();
  edit(dug, {brush});
  EXPECT_LT(rippleOf(dug, brush.a, brush.b), 1.5);

  brush.operation = EditBrush::Operation::densityOffset;
  brush.strength = -16;
  World stepped = rockWorld();
  edit(stepped, {brush});
  EXPECT_GT(rippleOf(stepped, brush.a, brush.b), 10);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
