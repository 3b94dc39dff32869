// Revisions: other world files under one log's edits.
#include <gmock/gmock.h>

#include <map>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/floating_islands.h"
#include "VoxelForgeCore/internal/route_set.h"
#include "math/voxel_box.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using detail::grownBox;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

ResolvedWorldSnapshot mazeOfSeed(std::int64_t seed) {
  return load(worldFile(stratumOf("maze", R"("height_chunks": 4,)"), seed));
}

void applyNext(World& world, Action action) {
  if (std::string error;
      !applyEntry(world, world.sequence() + 1, {.action = std::move(action)}, error)) {
    throw std::runtime_error(error);
  }
}

RevisionPlan planFor(const World& world, const ResolvedWorldSnapshot& next) {
  std::string error;
  return orThrow(planRevision(world.snapshot(), next, "Why \"not\"", error), error);
}

/// Gives the revision's sequence.
std::uint64_t reviseTo(World& world, const ResolvedWorldSnapshot& next) {
  const RevisionPlan plan = planFor(world, next);
  for (const AddAsset& addition : plan.assets) {
    applyNext(world, addition);
  }
  applyNext(world, plan.revision);
  return world.sequence();
}

/// Only the routes of the log have two waypoints.
std::vector<std::string> routeIdsOf(const RouteSet& routes) {
  std::vector<std::string> ids;
  for (const SharedRoute& route : routes.routes()) {
    ids.push_back(route->id + (route->waypoints.size() == 2 ? " of the log" : ""));
  }
  return ids;
}

// The edits crowd one tile, so that bakes of one terrain are there to be mistaken for another's.
// There are more world files than stay compiled.
TEST(Revision, EveryStateEqualsItsWorldFileWithItsActiveEdits) {
  constexpr Vec3d kMine{48, 48, -48};
  Random random(11);
  World world(mazeOfSeed(0));
  std::map<std::uint64_t, std::int64_t> seedOfRevision;
  std::vector<std::uint64_t> undoable;
  const auto expectRight = [&](const WorldView& view) {
    std::int64_t seed = 0;
    for (const auto& [sequence, own] : seedOfRevision) {
      seed = sequence <= view.sequence() && view.isActive(sequence) ? own : seed;
    }
    World direct(mazeOfSeed(seed));
    for (const std::uint64_t sequence : view.transactionsIn(grownBox({kMine, kMine}, 64))) {
      if (view.isActive(sequence)) {
        edit(direct, view.brushesChangedBy(sequence));
      }
    }
    ASSERT_EQ(view.snapshot().fingerprint(), direct.snapshot().fingerprint()) << view.sequence();
    for (const int lod : {0, 1}) {
      ASSERT_EQ(surfaceOf(view, tileAt(kMine, lod)).hash,
                surfaceOf(direct, tileAt(kMine, lod), {.reference = true}).hash)
          << "level " << lod << " at " << view.sequence();
    }
  };
  for (int dig = 0; dig < 80; ++dig) {
    edit(world, {sphere(EditBrush::Operation::carve, randomNear(random, kMine, 6), 2)});
  }
  for (int round = 0; round < voxelforge::test::rounds(24); ++round) {
    if (round % 3 == 0) {
      undoable.push_back(reviseTo(world, mazeOfSeed(round + 1)));
      seedOfRevision[world.sequence()] = round + 1;
    } else if (round % 3 == 1) {
      edit(world, {sphere(EditBrush::Operation::addRock, randomNear(random, kMine, 12), 2)});
    } else {
      const double back = random.between(0, std::min(3.0, static_cast<double>(undoable.size())));
      undoEntry(world, undoable[undoable.size() - 1 - static_cast<std::size_t>(back)]);
      undoable.push_back(world.sequence());
    }
    expectRight(world);
  }
  for (std::uint64_t sequence = 80; sequence <= world.sequence(); ++sequence) {
    expectRight(world.at(sequence));
  }
}

TEST(Revision, SaysWhenTheSnapshotLastChanged) {
  World world(mazeOfSeed(1));
  const std::uint64_t first = reviseTo(world, mazeOfSeed(2));
  const WorldView kept = world.view();
  const std::uint64_t second = reviseTo(world, mazeOfSeed(3));
  const VoxelBox far{{9000, 9000, 9000}, {9001, 9001, 9001}};
  EXPECT_THAT(world.reachesChangedAfter(second - 1, far), ElementsAre(far));
  EXPECT_TRUE(world.changesRefinementAfter(second - 1, far)) << "a file may place thin rock";

  undoEntry(world, first);
  EXPECT_EQ(world.revisedAt(), second) << "a later revision still hides it";
  EXPECT_TRUE(world.reachesChangedAfter(second, far).empty());
  undoEntry(world, second);
  EXPECT_EQ(world.revisedAt(), world.sequence());
  EXPECT_EQ(world.snapshot().configuration().seed, 1);

  EXPECT_EQ(world.at(first - 1).revisedAt(), 0U);
  EXPECT_EQ(kept.revisedAt(), first);
  EXPECT_EQ(kept.snapshot().configuration().seed, 2);
  EXPECT_EQ(world.countRevising({1, UINT64_MAX}), 4U);
  EXPECT_EQ(kept.countRevising({1, UINT64_MAX}), 1U);
}

TEST(Revision, OneThatCannotBeLoadedChangesNothing) {
  World world(mazeOfSeed(1));
  std::string error;
  const auto refusalOfAction = [&](const Action& action) {
    const std::uint64_t before = world.sequence();
    EXPECT_FALSE(applyEntry(world, before + 1, {.action = action}, error));
    EXPECT_EQ(world.sequence(), before);
    return error;
  };
  const auto upload = [&](const std::string& content) {
    const Asset asset = orThrow(Asset::pack(content, error), error);
    applyNext(world, AddAsset{asset});
    return asset.hash();
  };
  const RevisionPlan plan = planFor(world, mazeOfSeed(2));
  const Asset& file = plan.assets.at(0).asset;
  EXPECT_THAT(refusalOfAction(plan.revision), HasSubstr("has no asset " + formatHash(file.hash())));
  EXPECT_THAT(refusalOfAction(AddAsset{Asset::withheld(file.hash())}), HasSubstr("withheld"));
  ASSERT_TRUE(world.checkAsset(file, error));
  const std::string cut(file.bytes().substr(0, file.bytes().size() - 1));
  EXPECT_THAT(refusalOfAction(AddAsset{*Asset::fromBytes(cut, error)}), HasSubstr("damaged"));

  applyNext(world, plan.assets.at(0));
  EXPECT_THAT(refusalOfAction(Revise{file.hash(), 5}), HasSubstr("revision.fingerprint"));
  EXPECT_THAT(refusalOfAction(Revise{upload("{")}), HasSubstr("not valid JSON"));
  const std::uint64_t namesPath = upload(worldFile(R"({"ops": [{"op": "heightfield", "ops": [
      {"op": "height_map", "file": "README.md", "from": [0, 0], "to": [9, 9]}]}]})"));
  EXPECT_THAT(refusalOfAction(Revise{namesPath}), HasSubstr("came without its files"));
  EXPECT_EQ(world.revisedAt(), 0U);

  const EditBrush paste{
      .operation = EditBrush::Operation::paste, .radius = 4, .asset = file.hash()};
  EXPECT_FALSE(world.applyEditTransaction({world.sequence() + 1, {paste}}, {}, error));
  EXPECT_THAT(error, HasSubstr("has no asset"));
}

TEST(Revision, ItsLinesReadBackAndTheDigestCoversAllButTheBytes) {
  const RevisionPlan plan = planFor(World(mazeOfSeed(1)), mazeOfSeed(2));
  const AddAsset withheld{Asset::withheld(plan.assets.at(0).asset.hash())};
  for (const Action& action : std::vector<Action>{plan.revision, plan.assets.at(0), withheld}) {
    std::string error;
    const std::string line = formatRequestLine({.action = action});
    const EditRequest read = orThrow(parseLogLine(line, error), error).request;
    EXPECT_EQ(read.action, action);
    EXPECT_EQ(formatRequestLine(read), line);
  }
  const auto digestOf = [](const Action& action) { return entryDigest(1, {.action = action}); };
  EXPECT_EQ(digestOf(withheld), digestOf(plan.assets.at(0)));
  for (const Revise& other : {Revise{2, 1, "a"}, Revise{1, 2, "a"}, Revise{1, 1, "b"}}) {
    EXPECT_NE(digestOf(other), digestOf(Revise{1, 1, "a"}));
  }
}

TEST(Revision, BringsItsOwnRoutesAndLeavesThoseOfTheLog) {
  std::string error;
  const std::string cluster =
      orThrow(PlanFloatingIslandCluster(FloatingIslandRecipeV1(), error), error).toJson();
  const auto withClusters = [&](const std::string& ids) {
    std::string ops = R"({"op": "constant_void"})";
    for (const char id : ids) {
      ops += R"(, {"op": "island_cluster", "id": ")" + std::string(1, id) + R"(", "cluster": )" +
             cluster + "}";
    }
    return load(worldFile(R"({"height_chunks": 8, "ops": [)" + ops + "]}"));
  };
  World world(withClusters("abcd"));
  RouteSet routes(world.snapshot());
  routes.apply(RemoveRoute{"0/a"});
  for (const char* id : {"0/b", "mine"}) {
    routes.apply(AddRoute{{.id = id, .waypoints = {{0, 0, 0}, {9, 0, 0}}}});
  }
  EXPECT_FALSE(routes.followRevisions(world));

  reviseTo(world, withClusters("abce"));
  EXPECT_TRUE(routes.followRevisions(world));
  EXPECT_THAT(routeIdsOf(routes), ElementsAre("0/b of the log", "0/c", "0/e", "mine of the log"));
}

TEST(Revision, ManyMaterialsAtOnceAreThoseOfEachAlone) {
  const World world(mazeOfSeed(1));
  const std::vector<Vec3d> places = pointsIn({{0, 0, -140}, {90, 9, 6}}, 3);
  std::vector<std::uint8_t> each;
  for (const Vec3d& place : places) {
    each.push_back(world.materialAt(place));
  }
  EXPECT_EQ(world.materialsAt(places), each);
  EXPECT_NE(std::ranges::min(each), std::ranges::max(each));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
