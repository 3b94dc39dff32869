#include "local_mesher.h"

#include <gtest/gtest.h>

#include "tests/client_sdk/support/game.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using test::kCamera;
using test::Scene;

std::vector<Event> takeSome(ClientState& state, std::size_t limit) {
  return state.events.take(std::chrono::steady_clock::now() + std::chrono::minutes(2), limit);
}

/// It holds the whole of a world.
std::shared_ptr<const Area> areaOf(const WorldView& world, std::uint64_t viewNumber,
                                   const Vec3d& camera) {
  AreaLayout layout{{viewNumber, {camera}},
                    world.snapshot().configuration().streaming,
                    world.desiredTiles(camera)};
  for (const TileKey& key : world.desiredTiles({&camera, 1}, {.lodCount = 5})) {
    layout.isDenseByCell[key] = false;
  }
  return std::make_shared<const Area>(
      Area{{world.sequence()}, 0, world, std::make_shared<const AreaLayout>(std::move(layout))});
}

TEST(LocalMesher, KeepsUpWithEditsAndViewsThatArriveWhileItWorks) {
  ClientState state({.meshThreads = 4});
  World world(test::smallWorld());
  Latest<std::optional<TileSample>> sample;
  RemoteTiles remote(1, state.cache);
  state.predictions.advance(areaOf(world, 0, kCamera), {}, {});
  const LocalMesher mesher(state, remote, sample);
  Scene scene;
  const auto show = [&](const std::optional<ViewComplete>& until) {
    bool isDone = false;
    while (!isDone) {
      Event event = std::move(takeSome(state, 1).at(0));
      if (auto* group = std::get_if<TileGroup>(&event)) {
        ASSERT_EQ(scene.apply(std::move(*group)), "");
        isDone = !until;
      } else {
        isDone = std::get<ViewComplete>(event) == until;
      }
    }
  };

  constexpr int kRounds = 30;
  Vec3d camera = kCamera;
  std::string error;
  for (int round = 1; round <= kRounds; ++round) {
    camera.x = round % 3 * 40;
    state.view.set({static_cast<std::uint64_t>(round), {{camera}}});
    const std::vector<EditBrush> brushes = test::pit(round).brushes;
    world.applyEditTransaction({world.sequence() + 1, brushes}, {}, error).value();
    state.predictions.advance(areaOf(world, round, camera),
                              {{{tileAt(brushes[0].a, 0), brushReach(brushes[0])}}}, {});
    if (round < kRounds) {
      show(std::nullopt);
    }
  }
  show(ViewComplete{kRounds, kRounds});
  EXPECT_EQ(scene.hashes(), test::hashesOf(world, camera));
}

TEST(ViewDriver, ADigOvertakesCoarseGroupsThatAreUnderWay) {
  World world(test::smallWorld());
  ViewDriver<int> driver(8);
  driver.planner().setView({&kCamera, 1}, {.lodCount = 3, .radius = 2});
  // Every tile is finished at once, but for one coarse tile, which holds up the groups behind it.
  std::optional<ViewDriver<int>::Task> slow;
  const auto work = [&] {
    std::vector<ViewDriver<int>::FinishedGroup> finished;
    for (bool isBusy = true; isBusy;) {
      isBusy = driver.beginGroups(world, {world.sequence()});
      for (const bool isUrgent : {true, false}) {
        while (const auto task = driver.takeTask(isUrgent)) {
          if (!slow && task->key().lod == 2) {
            slow = task;
          } else {
            task->finish(0, 1 + task->view().sequence());
          }
        }
      }
      while (auto group = driver.takeFinishedGroup()) {
        finished.push_back(*std::move(group));
        isBusy = true;
      }
    }
    return finished;
  };
  work();
  ASSERT_TRUE(slow);

  const std::vector<EditBrush> brushes{{.a = kCamera, .radius = 2}};
  std::string error;
  world.applyEditTransaction({1, brushes}, {}, error).value();
  driver.planner().noteEdit(brushes);
  const auto digs = work();
  ASSERT_FALSE(digs.empty());
  EXPECT_EQ(digs.front().update.tiles.at(0).key.lod, 0);
  EXPECT_EQ(digs.front().cursor.sequence, 1U);

  slow->finish(0, 1);
  EXPECT_EQ(work().at(0).cursor.sequence, 1U);
  EXPECT_TRUE(driver.planner().isComplete());
}

TEST(LocalMesher, WaitsWhileNobodyPolls) {
  ClientState state({.maxQueuedTileBytes = 0, .meshThreads = 2});
  const WorldView world = World(test::smallWorld()).view();
  Latest<std::optional<TileSample>> sample;
  RemoteTiles remote(1, state.cache);
  state.predictions.advance(areaOf(world, 1, kCamera), {}, {});
  const LocalMesher mesher(state, remote, sample);
  ASSERT_EQ(takeSome(state, 1).size(), 1U);
  // Time enough to mesh the whole view.
  EXPECT_GT(test::hashesOf(world, kCamera).size(), 400U);
  EXPECT_LE(state.display.held().size(), 20U);
}

TEST(Scene, RejectsUnsoundGroups) {
  const auto faultOf = [](const TileKey& other) {
    return Scene().apply({.tiles = {{.mesh = {.key = {{0, 0, 0}, 0}}}, {.mesh = {.key = other}}}});
  };
  EXPECT_EQ(faultOf({{1, 0, 0}, 0}), "");
  EXPECT_EQ(faultOf({{0, 0, 0}, 1}), "tiles overlap");
  EXPECT_EQ(faultOf({{-1, 0, 0}, 1}), "a tile has the wrong seams");
  EXPECT_NE(Scene().apply({.removed = {TileKey{}}}), "");
}

}  // namespace
}  // namespace voxelforge::client
