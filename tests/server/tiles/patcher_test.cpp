#include "server/tiles/patcher.h"

#include <latch>

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

class PatcherTest : public testing::Test {
 protected:
  /// Digs a little further into a ball of rock in the open air, and gives the new tile.
  SharedTile digAndGet(core::TileEncoding encoding = core::TileEncoding::compact) {
    core::EditRequest request =
        dig("", {kBall.x + 14, kBall.y, kBall.z}, 2 + 0.05 * static_cast<double>(world.sequence()));
    if (world.sequence() == 0) {
      request = dig("", kBall, 14);
      request.brushes[0].operation = core::EditBrush::Operation::addRock;
    }
    std::string error;
    cache->noteEdit(world.sequence() + 1, reachesOf(request.brushes));
    world.applyEditTransaction({world.sequence() + 1, request.brushes}, {}, error).value();
    return get(key, encoding);
  }

  SharedTile get(const core::TileKey& wanted,
                 core::TileEncoding encoding = core::TileEncoding::compact) {
    SharedTile result;
    cache->get(world, wanted, encoding,
               [&](const absl::StatusOr<SharedTile>& tile) { result = *tile; });
    return result;
  }

  SharedTile send(Patcher& patcher, SharedTile tile) const {
    patcher.patch({.tiles = {{.key = key, .hash = tile->hash}}}, {&tile, 1});
    return tile;
  }

  static std::uint64_t hashAfter(const std::string& base, const SharedTile& patch) {
    std::string error;
    const std::string payload = core::TileDecoder().applyPatch(base, patch->payload, error).value();
    return core::decodeTile(payload, {}, error).value().hash;
  }

  static constexpr core::Vec3d kBall{80, 80, -112};
  const core::TileKey key = core::tileAt(kBall, 0);
  Metrics metrics;
  core::World world{mazeWorld()};
  std::optional<TileCache> cache{std::in_place, 64 << 20, 0, metrics};
};

TEST_F(PatcherTest, SendsATileWholeAndThenPatchesIt) {
  Patcher patcher(*cache);
  const SharedTile first = digAndGet();
  EXPECT_EQ(send(patcher, first), first);
  const SharedTile second = digAndGet();
  const double bytesBefore = metrics.tileCacheBytes.Value();
  const SharedTile patch = send(patcher, second);
  ASSERT_TRUE(patch->isPatch());
  EXPECT_EQ(patch->hash, second->hash);
  EXPECT_EQ(hashAfter(first->payload, patch), second->hash);
  EXPECT_GT(metrics.tileCacheBytes.Value() - bytesBefore, patch->payload.size());
}

TEST_F(PatcherTest, BuildsAPatchOnceForManyThreads) {
  constexpr int kThreads = 8;
  const SharedTile first = digAndGet();
  const SharedTile second = digAndGet();
  std::latch start(kThreads);
  std::vector<SharedTile> patches(kThreads);
  {
    std::vector<std::jthread> threads;
    for (SharedTile& result : patches) {
      threads.emplace_back([&] {
        Patcher patcher(*cache);
        send(patcher, first);
        start.arrive_and_wait();
        result = send(patcher, second);
      });
    }
  }
  EXPECT_TRUE(patches[0]->isPatch());
  EXPECT_EQ(patches, std::vector(kThreads, patches[0]));
  EXPECT_EQ(metrics.patchesBuilt.Value(), 1);
  EXPECT_EQ(metrics.patchesShared.Value(), kThreads - 1);
}

TEST_F(PatcherTest, KeepsAnOldBaseOnlyWhileAViewerHoldsIt) {
  Patcher patcher(*cache);
  const EncodedTile sent = *send(patcher, digAndGet());
  const std::uint64_t unsentHash = digAndGet()->hash;
  for (int count = 0; count < 20; ++count) {
    digAndGet();
  }
  const SharedTile newest = get(key);
  EXPECT_EQ(cache->patchOrWhole(key, unsentHash, newest), newest);
  EXPECT_LT(metrics.tileCacheBytes.Value(), 7 * newest->payload.size());
  EXPECT_EQ(hashAfter(sent.payload, send(patcher, newest)), newest->hash);
}

TEST_F(PatcherTest, SendsATileWholeOnceTheCapHasEvictedItsBase) {
  cache.emplace(100'000, 0, metrics);
  Patcher patcher(*cache);
  const std::weak_ptr<const EncodedTile> base = send(patcher, digAndGet());
  for (int x = 10; x < 100; ++x) {
    get({{x, 2, -4}, 0});
  }
  EXPECT_TRUE(base.expired());
  EXPECT_FALSE(send(patcher, digAndGet())->isPatch());
  EXPECT_EQ(metrics.patchesWithoutBase.Value(), 1);
  EXPECT_TRUE(send(patcher, digAndGet())->isPatch());
}

TEST_F(PatcherTest, ManyViewersAtDifferentStatesStayUnderTheCap) {
  cache.emplace(60'000, 0, metrics);
  std::vector patchers(30, Patcher(*cache));
  for (int round = 0; round < 2; ++round) {
    for (Patcher& patcher : patchers) {
      const SharedTile sent = send(patcher, digAndGet());
      EXPECT_EQ(sent->hash, tileHash(world, key));
      EXPECT_LE(metrics.tileCacheBytes.Value(), 60'000);
    }
  }
  EXPECT_GT(metrics.patchesWithoutBase.Value(), 0);
}

TEST_F(PatcherTest, ForgetsATileThatWasRemovedOrEmptied) {
  Patcher patcher(*cache);
  send(patcher, digAndGet());
  patcher.patch({.removed = {key}}, {});
  EXPECT_FALSE(send(patcher, digAndGet())->isPatch());
  EXPECT_FALSE(send(patcher, std::make_shared<const EncodedTile>())->isPatch());
  EXPECT_FALSE(send(patcher, digAndGet())->isPatch());
}

TEST_F(PatcherTest, PatchesATileThatReturnsIfTheClientKeepsIt) {
  Patcher patcher(*cache, /*keptRemovedTiles=*/1);
  const SharedTile tile = send(patcher, digAndGet());
  patcher.patch({.removed = {key}}, {});
  const SharedTile patch = send(patcher, tile);
  EXPECT_LT(patch->payload.size(), 100U);
  EXPECT_EQ(hashAfter(tile->payload, patch), tile->hash);
}

TEST_F(PatcherTest, SendsATileWholeIfItsPatchIsNoSmaller) {
  Patcher patcher(*cache);
  send(patcher, digAndGet());
  std::string error;
  std::vector<core::EditBrush> brushes{dig("", kBall, 40).brushes[0],
                                       dig("", kBall, 0.5).brushes[0]};
  brushes[1].operation = core::EditBrush::Operation::addRock;
  cache->noteEdit(2, reachesOf(brushes));
  world.applyEditTransaction({2, brushes}, {}, error).value();
  const SharedTile speck = get(key);
  ASSERT_NE(speck->hash, 0U);
  const SharedTile sent = send(patcher, speck);
  EXPECT_EQ(metrics.patchesBuilt.Value(), 1);
  EXPECT_EQ(sent, speck);
}

TEST_F(PatcherTest, NeverPatchesAPlainTile) {
  Patcher patcher(*cache);
  for (int count = 0; count < 2; ++count) {
    const SharedTile tile = digAndGet(core::TileEncoding::plain);
    EXPECT_EQ(send(patcher, tile), tile);
  }
}

}  // namespace
}  // namespace voxelforge::server
