#include "VoxelForgeCore/route.h"

#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include "VoxelForgeCore/internal/route_set.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;
using Operation = EditBrush::Operation;

/// Over the floor of `airWorld`, which is at z = -252.
const Route kLevel{"main", {{0, 0, -247.5}, {60, 0, -247.5}, {60, 50, -247.5}}};

template <typename Density>
RouteAudit auditOver(const Route& route, Density density) {
  return auditRoute(route, [&](std::span<const Vec3d> positions) {
    std::vector<float> densities;
    for (const Vec3d& position : positions) {
      densities.push_back(static_cast<float>(density(position)));
    }
    return densities;
  });
}

std::optional<RouteFault> faultOf(const RouteAudit& audit) {
  return audit.failure ? std::optional(audit.failure->fault) : std::nullopt;
}

TEST(RouteSweep, HoldsTheGradeToFifteenDegrees) {
  const auto faultOnRamp = [](double slope) {
    const Route ramp{"ramp", {{0, 0, 4.5}, {20, 0, 4.5 + 20 * slope}}};
    return faultOf(auditOver(ramp, [&](const Vec3d& at) { return at.z - slope * at.x; }));
  };
  EXPECT_EQ(faultOnRamp(0.267), std::nullopt);
  EXPECT_EQ(faultOnRamp(-0.267), std::nullopt);
  EXPECT_EQ(faultOnRamp(0.269), RouteFault::tooSteep);
  EXPECT_EQ(faultOnRamp(-0.269), RouteFault::tooSteep);
}

TEST(RouteSweep, TheCapsuleHasItsStatedSize) {
  const Route route{"hall", {{0, 0, 4}, {20, 0, 4}}};
  const auto faultInHall = [&](double halfWidth, double floor, double ceiling) {
    return faultOf(auditOver(route, [&](const Vec3d& at) {
      return std::min({halfWidth - std::abs(at.y), at.z - floor, ceiling - at.z});
    }));
  };
  EXPECT_EQ(faultInHall(1.37, 0.47, 7.53), std::nullopt);
  EXPECT_EQ(faultInHall(1.33, 0, 9), RouteFault::blocked);
  EXPECT_EQ(faultInHall(2, 0.5, 9), RouteFault::blocked);
  EXPECT_EQ(faultInHall(2, 0, 7.5), RouteFault::blocked);
  EXPECT_EQ(faultInHall(2, -1.5, 9), std::nullopt);
  EXPECT_EQ(faultInHall(2, -1.55, 9), RouteFault::unsupported);
}

TEST(RouteSweep, FindsSmallObstaclesAndNarrowLedges) {
  const Route route{"path", {{0, 0, 4}, {20, 0, 4}}};
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const Vec3d pebble{random.between(0, 20), random.between(-1.2, 1.2), random.between(2, 6)};
    EXPECT_EQ(faultOf(auditOver(route,
                                [&](const Vec3d& at) {
                                  return std::min(at.z, detail::length(at - pebble) - 0.45);
                                })),
              RouteFault::blocked);
  }
  // Under the middle of the capsule, but not under its left foot.
  EXPECT_EQ(faultOf(auditOver(route, [](const Vec3d& at) { return std::max(at.z, at.y - 0.8); })),
            RouteFault::unsupported);
}

TEST(RouteSweep, ReportsADugFloorUntilItIsMended) {
  World world = airWorld();
  EXPECT_EQ(describeAudit(auditRoute(kLevel, world)), R"(route "main" is walkable)");
  edit(world, {sphere(Operation::carve, {60, 30, -252}, 4)});
  EXPECT_EQ(describeAudit(auditRoute(kLevel, world)),
            R"(route "main" is broken at 60,25.5,-247.5, after waypoint 1: )"
            "no floor supports the capsule");
  edit(world, {{EditBrush::Shape::roundedBox, Operation::addRock, {60, 30, -256}, {6, 6, 4}}});
  EXPECT_TRUE(auditRoute(kLevel, world).passed());
}

TEST(RouteSweep, ShortCutsAgreeWithTheFullSweep) {
  const World world = airWorld();
  Random random(2);
  int broken = 0;
  int ruledOut = 0;
  for (int round = 0; round < 150; ++round) {
    std::string error;
    const std::vector<EditBrush> brushes = orThrow(
        quantizeBrushes(std::vector{randomBrush(random, randomNear(random, {55, 0, -248}, 16), 4)},
                        error),
        error);
    const WorldView edited = world.withBrushes(brushes);
    const RouteAudit full = auditRoute(kLevel, edited);
    ASSERT_EQ(reauditRoute(kLevel, edited, brushes), full);
    ASSERT_TRUE(full.passed() || canAffectRoute(brushes, kLevel));
    broken += full.passed() ? 0 : 1;
    ruledOut += canAffectRoute(brushes, kLevel) ? 0 : 1;
  }
  EXPECT_GT(broken, 5);
  EXPECT_GT(ruledOut, 5);
}

TEST(RouteCorridor, GoesByTheTrueShapeOfABrush) {
  const auto enters = [](const EditBrush& brush) {
    return findCorridorEntry(std::vector{brush}, kLevel).has_value();
  };
  EXPECT_TRUE(enters(sphere(Operation::carve, {17, -10.9, -247.5}, 3)));
  EXPECT_FALSE(enters(sphere(Operation::carve, {17, -11.1, -247.5}, 3)));
  EditBrush beam{EditBrush::Shape::capsule,
                 Operation::densityOffset,
                 {-500, -510, -237},
                 {500, 490, -237},
                 2,
                 -5};
  EXPECT_FALSE(enters(beam));
  beam.falloff = 1;
  EXPECT_TRUE(enters(beam));
  EXPECT_TRUE(enters({EditBrush::Shape::roundedBox, Operation::carve, {0, 0, 0}, {900, 900, 900}}));
  EXPECT_FALSE(
      enters({EditBrush::Shape::roundedBox, Operation::carve, {0, 0, 0}, {900, 900, 239}}));
}

TEST(RouteRules, RefusalsNameTheField) {
  const auto refusal = [](const std::function<void(Route&)>& change) {
    Route route = kLevel;
    change(route);
    std::string error = "accepted";
    normalizeRoute(route, error);
    return error;
  };
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(refusal([](Route&) {}), "accepted");
  EXPECT_THAT(refusal([](Route& route) { route.id = "a\n"; }), HasSubstr("id: "));
  EXPECT_THAT(refusal([](Route& route) { route.waypoints.resize(1); }), HasSubstr("waypoints: "));
  EXPECT_THAT(refusal([](Route& route) { route.waypoints[1].y = kNan; }),
              HasSubstr("waypoints[1]"));
  EXPECT_THAT(refusal([](Route& route) { route.waypoints[2].y = 9000; }),
              HasSubstr("waypoints[2]: here the route passes the limit"));
  EXPECT_THAT(refusal([](Route& route) { route.corridorRadiusVoxels = kNan; }),
              HasSubstr("corridor_radius"));
  EXPECT_THAT(refusal([](Route& route) { route.constraints.sweepSpacingQ = 129; }),
              HasSubstr("constraints.sweep_spacing"));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
