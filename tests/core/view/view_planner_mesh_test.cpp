// The planner's promise of a closed display, on real meshes.
#include <gtest/gtest.h>

#include <deque>
#include <map>

#include "VoxelForgeCore/internal/view_planner.h"
#include "VoxelForgeCore/world.h"
#include "math/fixed.h"
#include "math/hash.h"
#include "tests/core/support/mesh_checks.h"
#include "tests/support/rounds.h"
#include "view/view_planner_tree.h"

namespace VoxelForgeCore {
namespace {

using voxelforge::test::rounds;

ResolvedWorldSnapshot thinMaze(std::int64_t seed) {
  std::string error;
  return ResolvedWorldSnapshot::FromJson(R"({"schema_version": 1, "seed": 0,
      "streaming": {"lod_count": 3, "radius": 2},
      "strata": [{"archetype": "maze", "height_chunks": 2}]})",
                                         seed, error)
      .value();
}

/// Every camera here has a view with the same outside, so any other open edge is a crack.
class MeshedDisplay : public ::testing::Test {
 protected:
  MeshedDisplay() {
    look({20, 20, -20});
    while (take()) {
      finish();
    }
  }

  void look(const Vec3d& camera) {
    planner.setView({&camera, 1}, world.snapshot().configuration().streaming);
  }

  void edit(const EditBrush& brush) {
    std::string error;
    const std::vector<EditBrush> brushes = quantizeBrushes({&brush, 1}, error).value();
    world.applyEditTransaction({world.sequence() + 1, brushes}, {}, error).value();
    planner.noteEditsAfter(world.sequence() - 1, world);
  }

  void revise(std::int64_t seed) {
    std::string error;
    const RevisionPlan plan = planRevision(world.snapshot(), thinMaze(seed), "", error).value();
    ASSERT_TRUE(world.addAsset(world.sequence() + 1, plan.assets.at(0).asset, error));
    ASSERT_TRUE(world.revise(world.sequence() + 1, plan.revision, error));
    planner.noteEditsAfter(world.sequence() - 2, world);
  }

  bool take() {
    const std::optional<std::vector<TileKey>> keys = planner.nextGroup();
    if (keys) {
      std::string error;
      std::vector<TileMesh>& meshes = taken.emplace_back();
      for (const TileKey& key : *keys) {
        meshes.push_back(world.generateTile(key, {}, error).value());
      }
    }
    return keys.has_value();
  }

  /// Shows the oldest group, and gives the keys of its new meshes.
  std::vector<TileKey> finish() {
    std::vector<std::uint64_t> hashes;
    for (const TileMesh& mesh : taken.front()) {
      hashes.push_back(mesh.hash);
    }
    const ViewUpdate update = planner.finishGroup(hashes);
    std::vector<TileKey> changed;
    for (const TileKey& key : update.removed) {
      shown.erase(key);
    }
    for (const ViewUpdate::Tile& tile : update.tiles) {
      shown[tile.key] = {std::move(taken.front()[tile.index]), tile.seams};
      changed.push_back(tile.key);
    }
    for (const auto& [key, seams] : update.seams) {
      shown.at(key).second = seams;
    }
    taken.pop_front();
    return changed;
  }

  std::size_t openEdgesAround(const std::vector<TileKey>& keys) {
    VoxelBox box = testing::boxAround(keys);
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::max(box.low[axis] - 1, outside.low[axis]);
      box.high[axis] = std::min(box.high[axis] + 1, outside.high[axis]);
    }
    testing::WeldedMesh welded;
    for (const auto& [key, tile] : shown) {
      if (detail::boxesMeet(detail::tileBox(key), box)) {
        welded.add(tile.first, tile.second);
      }
    }
    trianglesChecked += welded.triangleCount();
    return welded.openEdgeCount(box);
  }

  World world{thinMaze(3)};
  const VoxelBox outside = testing::boxAround(world.desiredTiles({20, 20, -20}));
  ViewPlanner planner;
  std::deque<std::vector<TileMesh>> taken;
  std::map<TileKey, std::pair<TileMesh, SeamMask>> shown;
  std::size_t trianglesChecked = 0;
};

TEST_F(MeshedDisplay, HearsOfEditsAtItsRimAndWhereverItMoves) {
  const auto isStaleAfterDigAt = [&](const Vec3d& place) {
    edit({.a = place, .radius = 3});
    const bool isStale = !planner.isComplete();
    while (take()) {
      finish();
    }
    return isStale;
  };
  EXPECT_TRUE(isStaleAfterDigAt(outside.high + Vec3d{5.5, 0, 0}));
  EXPECT_FALSE(isStaleAfterDigAt(outside.high + Vec3d{20, 0, 0}));

  const Vec3d away{50'000, 0, 9000};
  look(away);
  isStaleAfterDigAt(away);
  EXPECT_TRUE(isStaleAfterDigAt(away));
  EXPECT_FALSE(isStaleAfterDigAt({20, 20, -20}));
}

TEST_F(MeshedDisplay, ARevisionThatChangesNoTileOnlyChecksThem) {
  revise(3);
  EXPECT_FALSE(planner.isComplete());
  while (take()) {
    EXPECT_EQ(taken.front().size(), 1U);
    EXPECT_TRUE(finish().empty());
  }
  EXPECT_TRUE(planner.isComplete());
}

TEST_F(MeshedDisplay, StaysClosedThroughRevisionsThatOvertakeChecksAndMoves) {
  revise(3);
  // These checks will find no change, and are out of date by then.
  for (int count = 0; count < 200; ++count) {
    take();
  }
  look({100, 20, -20});
  take();
  revise(4);
  edit({.a = {100, 20, -20}, .radius = 9});
  while (take() || !taken.empty()) {
    if (const std::vector<TileKey> changed = finish(); !changed.empty()) {
      ASSERT_EQ(openEdgesAround(changed), 0U);
    }
  }
  EXPECT_TRUE(planner.isComplete());
  for (const auto& [key, tile] : shown) {
    std::string error;
    ASSERT_EQ(tile.first.hash, world.generateSurface(key, {}, error).value().hash);
  }
}

TEST_F(MeshedDisplay, StaysClosedThroughEditsMovesAndReconnects) {
  detail::Random random(5);
  const auto place = [&] {
    return Vec3d{random.between(0, 255), random.between(0, 255), random.between(-64, -1)};
  };
  const auto finishAndCheck = [&] { EXPECT_EQ(openEdgesAround(finish()), 0U); };
  const int roundsAtAPlace = rounds(10);
  const int reconnection = 4 * roundsAtAPlace;
  for (int round = 0; round < 6 * roundsAtAPlace && !HasFailure(); ++round) {
    if (round % roundsAtAPlace == 0) {
      if (round == reconnection) {
        planner = ViewPlanner(planner.displayed());
        taken.clear();
      }
      look(place());
    }
    edit({.operation = round % 2 == 0 ? EditBrush::Operation::carve : EditBrush::Operation::addRock,
          .a = place(),
          .radius = random.between(4, 20)});
    for (int group = random.below(round < reconnection ? 5 : 60); group > 0; --group) {
      take();
    }
    while (taken.size() > 2) {
      finishAndCheck();
    }
  }
  while (take() || !taken.empty()) {
    finishAndCheck();
  }
  EXPECT_TRUE(planner.isComplete());
  EXPECT_GT(trianglesChecked, 100'000U);
}

TEST_F(MeshedDisplay, OneTileOfAGroupAloneWouldOpenACrack) {
  edit({.a = {32, 16, 0}, .radius = 3});
  const TileKey key{{0, 0, -1}, 0};
  EXPECT_EQ(openEdgesAround({key}), 0U);
  std::string error;
  shown.at(key).first = world.generateTile(key, {}, error).value();
  EXPECT_GT(openEdgesAround({key}), 0U);
}

}  // namespace
}  // namespace VoxelForgeCore
