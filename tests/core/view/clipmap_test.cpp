#include <gtest/gtest.h>

#include <set>

#include "VoxelForgeCore/clipmap.h"
#include "math/fixed.h"
#include "math/hash.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore {
namespace {

using voxelforge::test::rounds;

/// Whether no tile lies inside another, and tiles that touch differ by at most one level.
bool isDisjointAndBalanced(const std::vector<TileKey>& tiles) {
  const std::set<TileKey> all(tiles.begin(), tiles.end());
  for (const TileKey& tile : tiles) {
    for (int near = 0; near < 27; ++near) {
      const Vec3i step{near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1};
      for (TileKey up{tile.coordinate + step, tile.lod}; up.lod < kMaxLod;) {
        up = parentTile(up);
        if (all.contains(up) && (step == Vec3i{} || up.lod > tile.lod + 1)) {
          return false;
        }
      }
    }
  }
  return all.size() == tiles.size();
}

TEST(Clipmap, KeysUseFloorDivision) {
  for (int lod = 0; lod <= kMaxLod; ++lod) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const auto& [cell, tile] :
           {std::pair{-33, -2}, {-32, -1}, {-1, -1}, {0, 0}, {31, 0}, {32, 1}}) {
        Vec3d position;
        position[axis] = cell * (1 << lod);
        EXPECT_EQ(tileAt(position, lod).coordinate[axis], tile) << cell << " at LOD " << lod;
      }
    }
  }
  EXPECT_EQ(tileAt({-1e-9, 31.9999, 0}, 0).coordinate, (Vec3i{-1, 0, 0}));
}

TEST(Clipmap, ViewsAreDisjointBalancedAndWhole) {
  detail::Random random(1);
  for (int round = 0; round < rounds(12); ++round) {
    const StreamingSettings settings{.lodCount = 1 + random.below(6), .radius = 2 + round % 2};
    std::vector<Vec3d> viewpoints(1 + round % 3);
    for (Vec3d& viewpoint : viewpoints) {
      viewpoint = {random.between(-700, 700), random.between(-700, 700), random.between(-700, 0)};
    }
    const std::vector<TileKey> tiles = desiredTiles(viewpoints, settings);
    EXPECT_TRUE(isDisjointAndBalanced(tiles));

    const std::set<TileKey> all(tiles.begin(), tiles.end());
    EXPECT_TRUE(all.contains(tileAt(viewpoints.back(), 0)));
    for (int probe = 0; probe < 200; ++probe) {
      const double reach = settings.radius * (32 << random.below(settings.lodCount));
      const Vec3d step{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
      std::size_t holders = 0;
      for (int lod = 0; lod < settings.lodCount; ++lod) {
        holders += all.count(tileAt(viewpoints[0] + step * reach, lod));
      }
      EXPECT_EQ(holders, 1U);
    }
  }
}

TEST(Clipmap, TheCheckerRejectsOverlapAndImbalance) {
  EXPECT_FALSE(isDisjointAndBalanced({{{0, 0, 0}, 0}, {{0, 0, 0}, 1}}));
  EXPECT_FALSE(isDisjointAndBalanced({{{-1, -1, -1}, 0}, {{0, 0, 0}, 2}}));
}

TEST(Clipmap, ABoxIsHalfOpenAndLimited) {
  std::string error;
  EXPECT_EQ(tilesInBox({{-32, 0, 0}, {0, 32, 32.5}}, 0, 10, error),
            (std::vector<TileKey>{{{-1, 0, 0}, 0}, {{-1, 0, 1}, 0}}));
  EXPECT_FALSE(tilesInBox({{0, 0, 0}, {0, 1, 1}}, 0, 10, error));
  EXPECT_FALSE(tilesInBox({{0, 0, 0}, {4e6, 4e6, 4e6}}, 0, 10, error));
  EXPECT_NE(error.find("limit of 10"), std::string::npos) << error;
}

TEST(Clipmap, NearestTilesComeFirst) {
  const TileKey own{{4, 4, 4}, 0};
  const TileKey beside{{1, 2, 2}, 1};
  const TileKey distant{{9, 4, 4}, 0};
  std::vector<TileKey> tiles{distant, beside, own};
  prioritizeTiles(tiles, own.coordinate);
  EXPECT_EQ(tiles, (std::vector{own, beside, distant}));
}

}  // namespace
}  // namespace VoxelForgeCore
