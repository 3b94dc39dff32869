// Building with brushes: shapes join, fills undo digs, and what is paid for is drawn.
#include <gmock/gmock.h>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/route.h"
#include "tests/core/support/mesh_checks.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using BrushShape = EditBrush::Shape;
using Operation = EditBrush::Operation;
using voxelforge::test::rounds;

/// The middle of a tile, which every shape here fits in.
constexpr Vec3d kSite{112, 112, -112};

EditBrush block(Operation operation, const Vec3d& centre, const Vec3d& halfExtents) {
  return {.shape = BrushShape::roundedBox, .operation = operation, .a = centre, .b = halfExtents};
}

std::size_t trianglesAtSite(const WorldView& view) {
  return drawIndices(meshOf(view, tileAt(kSite, 0)), 0).size() / 3;
}

/// Whole in one round of three, half in the next, and anything in the last.
double coordinate(Random& random, int round, double low, double high) {
  const double value = low + (high - low) * (randomNear(random, {}, 0.5).x + 0.5);
  return round % 3 == 2 ? value : std::round(value * (1 + round % 3)) / (1 + round % 3);
}

Vec3d coordinates(Random& random, int round, double low, double high) {
  return {coordinate(random, round, low, high), coordinate(random, round, low, high),
          coordinate(random, round, low, high)};
}

EditBrush anyShape(Random& random, int round, double least, double most) {
  EditBrush brush{.shape = static_cast<BrushShape>(round / 3 % 3),
                  .a = kSite + coordinates(random, round, -2, 2),
                  .b = coordinates(random, round, least, most),
                  .radius = coordinate(random, round, least, most)};
  if (brush.shape == BrushShape::roundedBox) {
    brush.radius = std::min({brush.b.x, brush.b.y, brush.b.z}) * (round % 2);
  } else {
    brush.b = brush.a + coordinates(random, round, -4, 4);
  }
  return brush;
}

EditBrush with(EditBrush brush, Operation operation, int version) {
  brush.operation = operation;
  brush.version = static_cast<std::uint8_t>(version);
  return brush;
}

/// In how many rounds there is air between the centres of two blocks that touch.
int countOpenJoints(int version) {
  Random random(1);
  int count = 0;
  for (int round = 0; round < 60; ++round) {
    const EditBrush first = block(Operation::addRock, kSite + coordinates(random, round, -2, 2),
                                  coordinates(random, round, 1, 4));
    EditBrush second = first;
    const int axis = round / 3 % 3;
    second.b[axis] = coordinate(random, round, 1, 4);
    second.a[axis] += first.b[axis] + second.b[axis];
    World world = airWorld();
    edit(world,
         {with(first, Operation::addRock, version), with(second, Operation::addRock, version)});
    std::vector<Vec3d> line;
    for (Vec3d point = first.a; point[axis] < second.a[axis]; point[axis] += kVoxelsPerQ) {
      line.push_back(point);
    }
    count += std::ranges::max(world.densitiesAt(line)) >= 0 ? 1 : 0;
  }
  return count;
}

TEST(Building, BlocksThatTouchAreOneSolid) {
  EXPECT_EQ(countOpenJoints(kBrushVersion), 0);
  EXPECT_GT(countOpenJoints(1), 30);
}

TEST(Building, AWallOfBlocksHasTheMeshOfOneBoxAndCarriesARoute) {
  World blocks = airWorld();
  for (const double x : {-8, 0, 8}) {
    edit(blocks, {block(Operation::addRock, kSite + Vec3d{x, 0, 0}, {4, 4, 4})});
  }
  World box = airWorld();
  edit(box, {block(Operation::addRock, kSite, {12, 4, 4})});
  const TileMesh joined = meshOf(blocks, tileAt(kSite, 0));
  const TileMesh whole = meshOf(box, tileAt(kSite, 0));
  ASSERT_EQ(joined.vertices.size(), whole.vertices.size());
  for (std::size_t vertex = 0; vertex < whole.vertices.size(); ++vertex) {
    ASSERT_EQ(worldPosition(joined, vertex), worldPosition(whole, vertex));
  }
  std::string error;
  const Route route = orThrow(
      normalizeRoute({"wall", {kSite + Vec3d{-9, 0, 8.5}, kSite + Vec3d{9, 0, 8.5}}}, error),
      error);
  EXPECT_TRUE(auditRoute(route, blocks).passed());
}

/// In how many rounds something is left after an operation and then its opposite.
int countLeftovers(Operation first, int version) {
  const bool digsFirst = first == Operation::carve;
  Random random(2);
  int count = 0;
  for (int round = 0; round < rounds(72); ++round) {
    const EditBrush shape = anyShape(random, round, 1, 8);
    World world = digsFirst ? rockWorld() : airWorld();
    edit(world, {with(shape, first, version)});
    EXPECT_GT(trianglesAtSite(world), 0U);
    edit(world, {with(shape, digsFirst ? Operation::addRock : Operation::carve, version)});
    count += trianglesAtSite(world) > 0 ? 1 : 0;
  }
  return count;
}

TEST(Building, FillingWhatWasDugOrDiggingWhatWasBuiltLeavesNoTriangle) {
  EXPECT_EQ(countLeftovers(Operation::carve, kBrushVersion), 0);
  EXPECT_EQ(countLeftovers(Operation::addRock, kBrushVersion), 0);
  EXPECT_GT(countLeftovers(Operation::carve, 1), 0);
}

/// In how many rounds a thin shape is not drawn, not paid for, or not there for a query.
int countDisagreements(int version) {
  Random random(3);
  int count = 0;
  for (int round = 0; round < rounds(216); ++round) {
    const bool digs = round / 9 % 2 == 0;
    EditBrush brush = anyShape(random, round * 3 + 2, 0.01, 1);
    brush = with(brush, digs ? Operation::carve : Operation::addRock, version);
    brush.a = round % 2 == 0 ? kSite + Vec3d{0.5, 0.5, 0.5} : brush.a;
    if (round / 18 % 2 == 1) {
      brush.operation = Operation::densityOffset;
      brush.strength = digs ? -16 : 16;
    }
    World world = digs ? rockWorld() : airWorld();
    std::string error;
    const bool isPaid =
        !world.measureYields(orThrow(quantizeBrushes({&brush, 1}, error), error)).empty();
    edit(world, {brush});
    count += isPaid && world.isSolidAt(brush.a) != digs && trianglesAtSite(world) > 0 ? 0 : 1;
  }
  return count;
}

TEST(Building, TheThinnestShapeIsDrawnPaidForAndHit) {
  EXPECT_EQ(countDisagreements(kBrushVersion), 0);
  EXPECT_GT(countDisagreements(1), 0);
}

TEST(Building, AThinShapeIsLoggedAsItIsAppliedAndNoThickerThanItMustBe) {
  const auto logged = [](const std::string& brush) {
    std::string error;
    const LogLine line = orThrow(parseLogLine(R"({"brushes": [)" + brush + "]}", error), error);
    EXPECT_EQ(normalizeRequest(line.request, error), line.request);
    return line.request.brushes.front();
  };
  const std::string box = R"({"shape": "rounded_box", "operation": "add_rock", "a": [0, 0, 0], )";
  EXPECT_EQ(logged(box + R"("b": [0.4, 8, 8]})").b, (Vec3d{0.5, 8, 8}));
  EXPECT_EQ(logged(box + R"("b": [0.5, 8, 8], "radius": 0.5})").b, (Vec3d{0.5, 8, 8}));
  EXPECT_EQ(logged(box + R"("b": [0.4, 8, 8], "version": 1})").b.x, 102 / 256.0);
  EXPECT_EQ(
      logged(R"({"shape": "sphere", "operation": "carve", "a": [0, 0, 0], "radius": 0.75})").radius,
      222 / 256.0);
}

TEST(BrushVersions, ALineWithADigestKeepsItsVersionAndAnyOtherIsNew) {
  const std::string brushes =
      R"("brushes": [{"shape": "sphere", "operation": "carve", "a": [0, 0, 0], "radius": 2}]})";
  std::string error;
  const EditRequest fresh = orThrow(parseLogLine("{" + brushes, error), error).request;
  const EditRequest old =
      orThrow(parseLogLine(R"({"digest": "0000000000000001", )" + brushes, error), error).request;
  EXPECT_EQ(fresh.brushes.front().version, kBrushVersion);
  EXPECT_EQ(old.brushes.front().version, 1);
  EXPECT_NE(entryDigest(1, fresh), entryDigest(1, old));
  for (const EditRequest& request : {fresh, old}) {
    for (const std::string& line :
         {formatRequestLine(request), formatLogLine(nextEntry({}, request, 0), {})}) {
      EXPECT_EQ(orThrow(parseLogLine(line, error), error).request, request) << line;
    }
  }
  EXPECT_FALSE(parseLogLine(R"({"brushes": [{"version": 3, "novelty": 1}]})", error));
  EXPECT_THAT(error, ::testing::HasSubstr("brushes[0].version"));
}

TEST(BrushOverlap, GoesByTheShapeAndNotItsBounds) {
  const EditBrush capsule{
      .shape = BrushShape::capsule, .a = {300, 300, 0}, .b = {400, 400, 0}, .radius = 1};
  EXPECT_FALSE(brushReaches(capsule, {{380, 300, -9}, {400, 320, 9}}));
  EXPECT_TRUE(brushMeets(capsule, {{380, 300, -9}, {400, 379, 9}}));

  // A box is missed exactly when the brush changes none of its samples.
  Random random(4);
  int missedWithinBounds = 0;
  for (int round = 0; round < rounds(400); ++round) {
    std::string error;
    EditBrush brush = with(anyShape(random, round, 1, 6), Operation::carve, kBrushVersion);
    brush = orThrow(quantizeBrushes({&brush, 1}, error), error).front();
    const Vec3d low = toVoxels(toQ(randomNear(random, kSite, 9)));
    const VoxelBox box{low, low + Vec3d{1, 1, 1}};
    std::vector<Vec3d> samples;
    for (int index = 0; index < 125; ++index) {
      samples.push_back(low + convert<double>(Vec3i{index % 5, index / 5 % 5, index / 25}) * 0.25);
    }
    const float highest =
        std::ranges::max(rockWorld().withBrushes({&brush, 1}).densitiesAt(samples));
    // A point of the box is at most 0.22 voxels, or 0.9 in density, from a sample.
    EXPECT_TRUE(brushMeets(brush, box) ? highest > -0.9f : highest < 0) << round;
    EXPECT_TRUE(brushReaches(brush, box) || highest == -8) << round;
    const VoxelBox bounds = brushReach(brush);
    missedWithinBounds += !brushReaches(brush, box) &&
                          BoxQ(toQ(bounds.low), toQ(bounds.high)).meets(BoxQ::at(toQ(low)));
  }
  EXPECT_GT(missedWithinBounds, 0);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
