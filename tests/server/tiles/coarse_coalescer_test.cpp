#include "server/tiles/coarse_coalescer.h"

#include <gmock/gmock.h>

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;
using namespace VoxelForgeCore;

class CoarseCoalescerTest : public testing::Test {
 protected:
  CoarseCoalescerTest() {
    const Vec3d camera;
    planner.setView({&camera, 1}, {.lodCount = 3, .radius = 2});
    meshAll();
  }

  int meshAll() {
    int count = 0;
    while (const auto keys = planner.nextGroup()) {
      planner.finishGroup(std::vector<std::uint64_t>(keys->size(), 1));
      count += static_cast<int>(keys->size());
    }
    return count;
  }

  /// Inside one tile of that level.
  void digAt(int lod) {
    const EditBrush brush{.a = {80.0 * (1 << lod), 16, 16}, .radius = 3};
    planner.noteEdit({&brush, 1}, /*promptLod=*/0);
  }

  std::optional<CoarseCoalescer::Time> release(SteadyClock::duration after,
                                               SteadyClock::duration pause = 1s) {
    return pacer.release(planner, start + after, pause);
  }

  ViewPlanner planner;
  CoarseCoalescer pacer;
  const CoarseCoalescer::Time start{1h};
};

TEST_F(CoarseCoalescerTest, ShowsTheFirstChangeAtOnceAndGathersTheNext) {
  digAt(2);
  EXPECT_EQ(release(0ms), std::nullopt);
  EXPECT_EQ(meshAll(), 1);
  for (const auto after : {100ms, 900ms}) {
    digAt(2);
    digAt(1);
    EXPECT_EQ(release(after, 10ms), start + 1s);
    EXPECT_EQ(meshAll(), 1) << "the finer level has a pause of its own";
  }
  EXPECT_EQ(release(1s), std::nullopt);
  EXPECT_EQ(meshAll(), 1);
  EXPECT_TRUE(planner.isComplete());
}

TEST_F(CoarseCoalescerTest, APauseHasALimit) {
  digAt(1);
  release(0ms, 1h);
  meshAll();
  digAt(1);
  EXPECT_EQ(release(0ms), start + CoarseCoalescer::kMaxPause);
}

TEST_F(CoarseCoalescerTest, HurriesAFewTimesToCompleteTheView) {
  EXPECT_FALSE(pacer.hurry());
  int releaseCount = 0;
  do {
    digAt(2);
    release(0ms);
    releaseCount += meshAll();
  } while (pacer.hurry() && releaseCount < 100);
  EXPECT_EQ(releaseCount, 4);

  digAt(2);
  release(1min);
  pacer.noteComplete();
  EXPECT_FALSE(pacer.hurry());
}

}  // namespace
}  // namespace voxelforge::server
