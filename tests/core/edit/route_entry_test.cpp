// Route entries in the log, and what other entries do to routes.
#include <set>

#include <gmock/gmock.h>

#include "VoxelForgeCore/internal/route_set.h"
#include "tests/core/support/lines.h"
#include "tests/core/support/worlds.h"
#include "tests/support/gallery.h"

namespace VoxelForgeCore::testing {
namespace {

namespace gallery = voxelforge::test::gallery;
using ::testing::HasSubstr;
using ::testing::Optional;

const std::string kAdd = R"("add":{"id":"a","waypoints":[[0,0,0],[9,0,0]])";

World worldWithGallery() {
  World world = rockWorld();
  edit(world, gallery::dig().brushes);
  return world;
}

TEST(RouteEntries, ReadBackAsTheyWereWritten) {
  const EditRequest added = parseRequest(R"({"author":"bo","route":{"add":{"id":"a \"b\"",
      "waypoints":[[0.1,-3999999.004,3],[9,-3999990,3]],"corridor_radius":2.7,
      "constraints":{"capsule_radius":1.1,"max_grade":30}}}})");
  const Route& route = std::get<AddRoute>(added.action.value()).route;
  EXPECT_EQ(route.waypoints[0].x, 26.0 / 256);
  EXPECT_EQ(route.constraints, (RouteConstraints{.capsuleRadiusQ = 282, .maxGradeQ = 30 * 256}));
  for (const EditRequest& request : {added, parseRequest(R"({"route":{"remove":"a \"b\""}})")}) {
    EXPECT_EQ(parseRequest(formatLogLine(nextEntry({}, request, 0), {})), request);
  }
}

TEST(RouteEntries, TheDigestCoversEveryField) {
  std::vector<Route> routes(9, gallery::route());
  routes[1].id = "other";
  routes[2].waypoints[1].y += 1.0 / 256;
  routes[3].corridorRadiusVoxels = 9;
  ++routes[4].constraints.capsuleRadiusQ;
  ++routes[5].constraints.capsuleHeightQ;
  ++routes[6].constraints.maxGradeQ;
  ++routes[7].constraints.supportDepthQ;
  --routes[8].constraints.sweepSpacingQ;
  std::set digests{entryDigest(2, gallery::add()), entryDigest(1, gallery::remove()),
                   entryDigest(1, gallery::remove("other"))};
  for (const Route& route : routes) {
    digests.insert(entryDigest(1, gallery::add(route)));
  }
  EXPECT_EQ(digests.size(), routes.size() + 3);

  std::string error;
  LogEntry entry = nextEntry({}, gallery::add(), 0);
  EXPECT_TRUE(verifyEntry({}, entry, error));
  entry.request = gallery::add(routes[2]);
  EXPECT_FALSE(verifyEntry({}, entry, error));
}

TEST(RouteEntries, RefusalsNameThePlace) {
  EXPECT_EQ(requestRefusal(R"({"brushes":null,"route":{)" + kAdd + "}}}"), "accepted");
  EXPECT_THAT(requestRefusal(R"({"route":{}})"), HasSubstr("route: expected exactly one"));
  EXPECT_THAT(requestRefusal(R"({"route":{"remove":"a",)" + kAdd + "}}}"),
              HasSubstr("exactly one"));
  EXPECT_THAT(requestRefusal(R"({"route":{"remove":"a\n"}})"),
              HasSubstr("route.remove: expected 1 to"));
  EXPECT_THAT(requestRefusal(R"({"kind":"automatic","route":{"remove":"a"}})"),
              HasSubstr("kind: "));
  EXPECT_THAT(requestRefusal(R"({"route":{)" + kAdd + R"(,"corridor_radius":1}}})"),
              HasSubstr("route.add.corridor_radius: "));
  EXPECT_THAT(requestRefusal(R"({"route":{)" + kAdd + R"(,"constraints":{"max_grade":60}}}})"),
              HasSubstr("route.add.constraints.max_grade: "));
  EXPECT_THAT(requestRefusal(R"({"route":{"remove":"a"},"brushes":[
                  {"shape":"sphere","operation":"carve","a":[0,0,0],"radius":1}]})"),
              HasSubstr("not both"));
}

TEST(RouteEntries, AdvanceTheSequenceAndLeaveTheTerrain) {
  World world = worldWithGallery();
  std::string error;
  EXPECT_TRUE(applyEntry(world, 2, gallery::add(), error));
  EXPECT_EQ(world.sequence(), 2U);
  EXPECT_FALSE(applyEntry(world, 2, gallery::hole(), error));
  EXPECT_FALSE(applyEntry(world, 1, gallery::remove(), error));
  EXPECT_TRUE(applyEntry(world, 3, gallery::hole(), error));
  EXPECT_TRUE(auditRoute(gallery::route(), world.at(2)).passed());
  EXPECT_FALSE(auditRoute(gallery::route(), world).passed());
}

TEST(RouteSets, ReplaceByIdAndStaySorted) {
  RouteSet routes(rockWorld().snapshot());
  const Route moved{"b", {{0, 0, 0}, {1, 0, 0}}};
  for (const Route& route :
       {gallery::route("b"), gallery::route("c"), gallery::route("a"), moved}) {
    routes.apply(AddRoute{route});
  }
  std::string error;
  EXPECT_TRUE(routes.allows(RemoveRoute{"c"}, error));
  routes.apply(RemoveRoute{"c"});
  EXPECT_FALSE(routes.allows(RemoveRoute{"c"}, error));
  ASSERT_EQ(routes.routes().size(), 2U);
  EXPECT_EQ(*routes.routes()[1], moved);
}

TEST(RouteSets, HoldToTheirLimits) {
  const auto fill = [](const std::vector<Vec3d>& waypoints) {
    RouteSet routes(rockWorld().snapshot());
    std::string error;
    for (int count = 0; count < 1000; ++count) {
      const AddRoute action{{std::to_string(count), waypoints}};
      if (!routes.allows(action, error)) {
        EXPECT_TRUE(routes.allows(AddRoute{{"0", waypoints}}, error));
        return std::to_string(count) + ", " + error;
      }
      routes.apply(action);
    }
    return std::string("no limit");
  };
  EXPECT_THAT(fill({{}, {}}), HasSubstr("256, route.add: a world holds at most 256 routes"));
  EXPECT_THAT(fill(std::vector<Vec3d>(1024)),
              HasSubstr("16, route.add: a world holds at most 16384"));
  EXPECT_THAT(fill({{}, {8192, 0, 0}}), HasSubstr("4, route.add: a world holds at most 32768"));
}

TEST(RouteEdits, AnUpdatedAuditEqualsAFreshOne) {
  const Route route = gallery::route();
  Random random(5);
  World world = worldWithGallery();
  RouteAudit audit = auditRoute(route, world);
  std::set<std::pair<bool, bool>> transitions;
  for (int turn = 0; turn < 150; ++turn) {
    const double x = 20.0 * (random.below(3) - 1);
    std::vector<EditBrush> brushes = gallery::fill(x).brushes;
    if (random.chance(0.3)) {
      brushes = gallery::hole(x).brushes;
    } else if (random.chance(0.2)) {
      brushes = {sphere(EditBrush::Operation::addRock, {x + 9, 0, -4994}, 1)};
    } else if (random.chance(0.3)) {
      brushes = gallery::dig().brushes;
    }
    edit(world, brushes);
    const RouteAudit updated = updateAudit(route, audit, world, brushes);
    ASSERT_EQ(updated, auditRoute(route, world)) << "turn " << turn;
    transitions.emplace(audit.passed(), updated.passed());
    audit = updated;
  }
  EXPECT_EQ(transitions.size(), 4U);
}

TEST(RouteEdits, HarmIsANewBreakOrAnEntryIntoTheCorridor) {
  World world = worldWithGallery();
  const auto niche = [](double y) {
    return std::vector{sphere(EditBrush::Operation::carve, {0, y, -4995.5}, 1)};
  };
  Route route = gallery::route();
  EXPECT_THAT(findHarm(route, world, niche(8.9)), Optional(HasSubstr("protected corridor")));
  EXPECT_EQ(findHarm(route, world, niche(9.1)), std::nullopt);
  route.corridorRadiusVoxels = kMaxCorridorRadiusVoxels;
  EXPECT_THAT(findHarm(route, world, niche(64.9)), Optional(HasSubstr("protected corridor")));

  // This corridor ends above the holes, so only the sweep can object to them.
  route.corridorRadiusVoxels = 1.4;
  EXPECT_THAT(findHarm(route, world, gallery::hole().brushes), Optional(HasSubstr("no floor")));
  edit(world, gallery::hole().brushes);
  EXPECT_EQ(findHarm(route, world, niche(4)), std::nullopt);
  EXPECT_EQ(findHarm(route, world, gallery::fill().brushes), std::nullopt);
  EXPECT_THAT(findHarm(route, world, gallery::hole(25).brushes), Optional(HasSubstr("no floor")));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
