// These tests stand a list of edits in for the terrain: a tile "holds" the edits that reached it
// when it was meshed. view_planner_mesh_test.cpp does the same with real meshes.
#include "VoxelForgeCore/internal/view_planner.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>

#include "math/fixed.h"
#include "math/hash.h"
#include "tests/support/rounds.h"
#include "view/view_planner_tree.h"

namespace VoxelForgeCore {
namespace {

using detail::boxesMeet;
using detail::isWithin;
using detail::tileBox;
using voxelforge::test::rounds;

constexpr StreamingSettings kSettings{.lodCount = 3, .radius = 2};

EditBrush sphereAt(const Vec3d& centre, double radius) {
  std::string error;
  return quantizeBrushes({{{.a = centre, .radius = radius}}}, error).value().front();
}

struct ShownTile {
  std::uint64_t hash{};
  SeamMask seams{};
  std::size_t editCount{};
};

/// A display that takes a planner's updates, and checks each by brute force.
struct Simulation {
  struct TakenGroup {
    std::vector<TileKey> keys;
    std::size_t editCount{};
  };

  std::uint64_t hashOf(const TileKey& key, std::size_t editCount) const {
    std::uint64_t hash = 1;
    for (std::size_t edit = 0; edit < editCount; ++edit) {
      hash = affectsTile({&edits[edit], 1}, key) ? detail::hashWords(hash, edit) : hash;
    }
    return hash;
  }

  /// What is wrong between two shown tiles, or nothing.
  std::string faultBetween(const TileKey& a, const TileKey& b) const {
    if (isWithin(a, b) || isWithin(b, a)) {
      return "overlap";
    }
    if (std::abs(a.lod - b.lod) > 1) {
      return "imbalance";
    }
    VoxelBox shared;
    int flatAxes = 0;
    for (int axis = 0; axis < 3; ++axis) {
      shared.low[axis] = std::max(tileBox(a).low[axis], tileBox(b).low[axis]);
      shared.high[axis] = std::min(tileBox(a).high[axis], tileBox(b).high[axis]);
      flatAxes += shared.low[axis] == shared.high[axis] ? 1 : 0;
    }
    const auto [older, newer] = std::minmax(shown.at(a).editCount, shown.at(b).editCount);
    for (std::size_t edit = older; edit < newer && flatAxes == 1; ++edit) {
      if (boxesMeet(brushReach(edits[edit]), shared) && affectsTile({&edits[edit], 1}, a) &&
          affectsTile({&edits[edit], 1}, b)) {
        return "crack";
      }
    }
    return "";
  }

  /// What is wrong at or beside a key that was shown or removed, or nothing.
  std::string faultNear(const TileKey& key) const {
    const VoxelBox box = tileBox(key);
    for (const auto& [other, tile] : shown) {
      if (!boxesMeet(box, tileBox(other))) {
        continue;
      }
      if (other != key && shown.contains(key)) {
        if (std::string fault = faultBetween(key, other); !fault.empty()) {
          return fault;
        }
      }
      if (tile.seams != seamMask(other, [&](const TileKey& k) { return shown.contains(k); })) {
        return "wrong seams";
      }
    }
    return "";
  }

  /// Whether the shown tiles fill the part of `key` that is in a view.
  bool covers(const TileKey& key, const std::vector<TileKey>& view) const {
    for (TileKey up = key; up.lod <= kMaxLod; up = parentTile(up)) {
      if (shown.contains(up)) {
        return true;
      }
    }
    const auto overlaps = [&](const TileKey& k) { return isWithin(k, key) || isWithin(key, k); };
    return std::ranges::none_of(view, overlaps) ||
           (key.lod > 0 && std::ranges::all_of(childTiles(key), [&](const TileKey& child) {
              return covers(child, view);
            }));
  }

  void look(const std::vector<Vec3d>& viewpoints, const StreamingSettings& settings = kSettings) {
    planner.setView(viewpoints, settings);
    desired = std::make_shared<std::vector<TileKey>>(desiredTiles(viewpoints, settings));
  }

  void edit(const EditBrush& brush) {
    edits.push_back(brush);
    planner.noteEdit({&brush, 1}, promptLod);
  }

  bool take() {
    std::optional<std::vector<TileKey>> keys = planner.nextGroup();
    if (keys) {
      meshedCount += keys->size();
      taken.emplace_back(TakenGroup{*keys, edits.size()}, desired);
    }
    return keys.has_value();
  }

  /// Gives its place in line.
  std::optional<std::size_t> takeUrgent() {
    const std::optional<UrgentGroup> group = planner.nextUrgentGroup();
    if (group) {
      taken.emplace(taken.begin() + static_cast<std::ptrdiff_t>(group->place),
                    TakenGroup{group->keys, edits.size()}, desired);
    }
    return group ? std::optional(group->place) : std::nullopt;
  }

  ViewUpdate finish() {
    const auto [group, view] = taken.front();
    taken.pop_front();
    std::vector<std::uint64_t> hashes;
    for (const TileKey& key : group.keys) {
      hashes.push_back(hashOf(key, group.editCount));
    }
    ViewUpdate update = planner.finishGroup(hashes);
    std::vector<TileKey> changed = update.removed;
    for (const TileKey& key : update.removed) {
      EXPECT_EQ(shown.erase(key), 1U);
    }
    for (const ViewUpdate::Tile& tile : update.tiles) {
      EXPECT_EQ(group.keys.at(tile.index), tile.key);
      EXPECT_NE(shown[tile.key].hash, tile.hash) << "an unchanged tile was sent";
      shown[tile.key] = {tile.hash, tile.seams, group.editCount};
      changed.push_back(tile.key);
      ++sentCount;
    }
    for (const auto& [key, seams] : update.seams) {
      shown.at(key).seams = seams;
    }
    for (const TileKey& key : changed) {
      if (isValidTile(key)) {
        EXPECT_EQ(faultNear(key), "");
        EXPECT_TRUE(mayUncover || covers(key, *view)) << "a hole opened";
      }
    }
    mayUncover = false;
    return update;
  }

  /// Takes and finishes one group.
  ViewUpdate step() {
    EXPECT_TRUE(take());
    return finish();
  }

  void settle() {
    for (int lod = 0; lod <= kMaxLod; ++lod) {
      planner.releaseWaiting(lod);
    }
    while ((take() || !taken.empty()) && !::testing::Test::HasFailure()) {
      finish();
    }
    EXPECT_TRUE(planner.isComplete());
    std::vector<HeldTile> expected;
    for (const TileKey& key : *desired) {
      expected.push_back({key, hashOf(key, edits.size())});
    }
    EXPECT_TRUE(held() == expected);
    EXPECT_TRUE(planner.displayed() == expected);
  }

  std::vector<HeldTile> held() const {
    std::vector<HeldTile> tiles;
    for (const auto& [key, tile] : shown) {
      tiles.push_back({key, tile.hash});
    }
    return tiles;
  }

  /// Loses the unfinished groups, as a broken connection does.
  void reconnect() {
    planner = ViewPlanner(held());
    taken.clear();
  }

  ViewPlanner planner;
  std::vector<EditBrush> edits;
  std::shared_ptr<const std::vector<TileKey>> desired;
  std::deque<std::pair<TakenGroup, std::shared_ptr<const std::vector<TileKey>>>> taken;
  std::map<TileKey, ShownTile> shown;
  int promptLod = kMaxLod;
  bool mayUncover = false;
  std::size_t meshedCount = 0;
  std::size_t sentCount = 0;
};

Vec3d randomOffset(detail::Random& random, double reach) {
  return Vec3d{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * reach;
}

class ViewPlannerSeeds : public ::testing::TestWithParam<int> {};

TEST_P(ViewPlannerSeeds, EveryGroupLeavesTheDisplaySound) {
  detail::Random random(GetParam());
  Simulation simulation;
  StreamingSettings settings{.lodCount = 3 + GetParam() % 2, .radius = 2};
  std::vector<Vec3d> viewpoints(GetParam() % 3 == 2 ? 2 : 1);
  if (GetParam() % 4 == 3) {
    viewpoints[0].x = kCoordinateLimitVoxels;
  }
  const bool hurries = GetParam() >= 8;
  simulation.promptLod = hurries ? 0 : kMaxLod;
  simulation.look(viewpoints, settings);
  for (int round = 0; round < rounds(120) && !HasFailure(); ++round) {
    Vec3d& viewpoint = viewpoints[random.below(static_cast<int>(viewpoints.size()))];
    if (random.chance(0.3)) {
      viewpoint = viewpoint + randomOffset(random, random.chance(0.15) ? 500 : 40);
    }
    if (random.chance(0.03)) {
      settings.lodCount = 1 + random.below(5);
    }
    if (random.chance(0.04)) {
      simulation.reconnect();
    }
    simulation.look(viewpoints, settings);
    for (int action = random.below(120); action > 0; --action) {
      if (random.chance(0.03)) {
        Vec3d centre = viewpoint + randomOffset(random, random.chance(0.5) ? 60 : 300);
        centre.x = std::min<double>(centre.x, kCoordinateLimitVoxels - 100);
        simulation.edit(sphereAt(centre, random.between(1, random.chance(0.1) ? 80 : 12)));
      }
      if (hurries && random.chance(0.02)) {
        simulation.planner.releaseWaiting(random.below(4));
      }
      if (!hurries || !simulation.takeUrgent()) {
        simulation.take();
      }
      while (simulation.taken.size() > static_cast<std::size_t>(random.below(8))) {
        simulation.finish();
      }
    }
  }
  simulation.settle();
}

INSTANTIATE_TEST_SUITE_P(, ViewPlannerSeeds, ::testing::Range(0, 14));

TEST(ViewPlanner, TheCheckerRejectsEachKindOfFault) {
  const TileKey tile{{0, 0, 0}, 0};
  const auto faultWith = [&](const TileKey& other, std::size_t editCount) {
    Simulation simulation;
    simulation.edits = {sphereAt({32, 16, 16}, 4)};
    simulation.shown = {{tile, {}}, {other, {.editCount = editCount}}};
    return simulation.faultNear(tile);
  };
  EXPECT_EQ(faultWith({{1, 0, 0}, 0}, 0), "");
  EXPECT_EQ(faultWith({{1, 0, 0}, 0}, 1), "crack");
  EXPECT_EQ(faultWith({{0, 0, 0}, 1}, 0), "overlap");
  EXPECT_EQ(faultWith({{-1, -1, -1}, 2}, 0), "imbalance");
  EXPECT_EQ(faultWith({{-1, 0, 0}, 1}, 0), "wrong seams");

  Simulation simulation;
  simulation.shown = {{tile, {}}};
  EXPECT_TRUE(simulation.covers(parentTile(tile), {tile}));
  EXPECT_FALSE(simulation.covers(parentTile(tile), {parentTile(tile)}));
}

TEST(ViewPlanner, AColdJoinMeshesEachTileOnceAndFinestFirst) {
  Simulation simulation;
  EXPECT_FALSE(simulation.take());
  const Vec3d camera{40, -70, 5};
  simulation.look({camera});
  EXPECT_EQ(simulation.step().tiles.at(0).key, tileAt(camera, 0));
  for (int tile = 1; tile < 6 * 6 * 6; ++tile) {
    EXPECT_EQ(simulation.step().tiles.at(0).key.lod, 0);
  }
  simulation.settle();
  EXPECT_EQ(simulation.meshedCount, simulation.desired->size());
}

TEST(ViewPlanner, AnEditGroupsTheTilesThatItJoinsAndNoOthers) {
  Simulation simulation;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  simulation.edit(sphereAt({32, 16, 16}, 4));
  simulation.edit(sphereAt({16, 48, 16}, 4));
  EXPECT_FALSE(simulation.planner.isComplete());
  using Levels = std::vector<std::vector<TileKey>>;
  EXPECT_EQ(simulation.step().affectedByLod, (Levels{{{{0, 0, 0}, 0}, {{1, 0, 0}, 0}}}));
  EXPECT_EQ(simulation.step().affectedByLod, (Levels{{{{0, 1, 0}, 0}}}));
  EXPECT_TRUE(simulation.planner.isComplete());
}

TEST(ViewPlanner, ACoarseTileWaitsUnlessAFineNeighbourNeedsIt) {
  Simulation simulation;
  simulation.promptLod = 0;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  simulation.edit(sphereAt({160, 16, 16}, 4));
  EXPECT_FALSE(simulation.take() || simulation.planner.isComplete());
  EXPECT_EQ(simulation.planner.waitingCount(1), 1U);
  simulation.planner.releaseWaiting(1);
  EXPECT_EQ(simulation.step().tiles.size(), 1U);

  simulation.edit(sphereAt({128, 16, 16}, 4));
  EXPECT_EQ(simulation.step().affectedByLod.size(), 2U);
  EXPECT_TRUE(simulation.planner.isComplete());
}

TEST(ViewPlanner, ADigOvertakesTheGroupsThatItDoesNotTouchButNotForEver) {
  Simulation simulation;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  simulation.edit(sphereAt({16, 16, 48}, 4));
  simulation.take();
  simulation.edit(sphereAt({160, 16, 16}, 4));
  simulation.take();
  EXPECT_EQ(simulation.takeUrgent(), std::nullopt);
  simulation.edit(sphereAt({16, 16, 16}, 4));
  EXPECT_EQ(simulation.takeUrgent(), 1U);

  simulation.finish();
  simulation.finish();
  std::size_t place = 0;
  for (int dig = 0; dig < 100 && place == 0; ++dig) {
    simulation.edit(sphereAt({16, 16, 16}, 4));
    place = simulation.takeUrgent().value();
    simulation.finish();
  }
  EXPECT_EQ(place, 1U);
  simulation.settle();
}

TEST(ViewPlanner, ADigDoesNotOvertakeAGroupThatALaterEditHasReached) {
  Simulation simulation;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  simulation.edit(sphereAt({160, 16, 16}, 4));
  simulation.take();
  simulation.edit(sphereAt({160, 16, 20}, 4));
  simulation.edit(sphereAt({16, 16, 16}, 4));
  EXPECT_EQ(simulation.takeUrgent(), 1U);
  simulation.settle();
}

TEST(ViewPlanner, ManyEditsCostASlowDisplayOneRemesh) {
  Simulation simulation;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  for (int edit = 0; edit < 100; ++edit) {
    simulation.edit(sphereAt({16, 16, 16}, 4));
  }
  EXPECT_EQ(simulation.step().tiles.size(), 1U);
  EXPECT_TRUE(simulation.planner.isComplete());
}

TEST(ViewPlanner, CeaselessDiggingDoesNotStopTheViewFromGrowing) {
  Simulation simulation;
  simulation.look({{16, 16, 16}});
  for (int group = 0; group < 200; ++group) {
    simulation.edit(sphereAt({16, 16, 16}, 4));
    simulation.step();
  }
  EXPECT_GT(simulation.shown.size(), 20U);
}

TEST(ViewPlanner, ACameraThatOutrunsTheMesherLeavesABoundedTrail) {
  constexpr StreamingSettings kWide{.lodCount = 6, .radius = 2};
  ViewPlanner planner;
  std::size_t most = 0;
  for (int stop = 0; stop < 150; ++stop) {
    const std::vector<Vec3d> camera{{stop % 12 * 190.0, stop / 12 % 12 * 190.0, 0}};
    planner.setView(camera, kWide);
    for (int group = 0; group < (stop == 0 ? 2000 : 30); ++group) {
      if (const auto keys = planner.nextGroup()) {
        planner.finishGroup(std::vector<std::uint64_t>(keys->size()));
      }
    }
    most = std::max(most, planner.displayed().size());
  }
  EXPECT_LT(most, 3 * desiredTiles({{Vec3d{}}}, kWide).size());
}

TEST(ViewPlanner, AReconnectSendsOnlyWhatChanged) {
  Simulation simulation;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  simulation.reconnect();
  simulation.edits.push_back(sphereAt({32, 16, 16}, 4));
  simulation.sentCount = 0;
  simulation.look({{0, 0, 0}});
  simulation.settle();
  EXPECT_EQ(simulation.sentCount, 2U);
}

TEST(ViewPlanner, HeldTilesThatCannotStandAreRemovedFirst) {
  const std::vector<TileKey> bad{{{0, 0, 0}, -1},
                                 {{0, 0, 0}, 1},
                                 {{-1, -1, -1}, 2},
                                 {{2'000'000'000, 0, 0}, 3},
                                 {{0, 0, 0}, 99}};
  Simulation simulation;
  simulation.shown[{{0, 0, 0}, 0}] = {};
  for (const TileKey& key : bad) {
    simulation.shown[key] = {};
  }
  simulation.reconnect();
  simulation.mayUncover = true;
  simulation.look({{0, 0, 0}});
  EXPECT_EQ(simulation.step().removed, bad);
  simulation.settle();
}

// The search for an edit's tiles counts on it.
TEST(ViewPlanner, EveryLevelHasTheSameApron) {
  for (int lod = 1; lod <= kMaxLod; ++lod) {
    const TileKey key{{0, 0, 0}, lod};
    EXPECT_EQ(tileReach(key).low, tileReach({}).low);
    EXPECT_EQ(tileReach(key).high, tileBox(key).high - tileReach({}).low);
  }
}

}  // namespace
}  // namespace VoxelForgeCore
