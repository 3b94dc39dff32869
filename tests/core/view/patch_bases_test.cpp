#include "VoxelForgeCore/internal/patch_bases.h"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

TileKey keyAlongX(int x) { return {{x, 0, 0}, 0}; }

TEST(PatchBases, KeepsTheDisplayedTilesAndTheLastRemovedOnes) {
  PatchBases<int> bases(2);
  for (int x = 0; x < 5; ++x) {
    bases.put(keyAlongX(x), x);
  }
  bases.noteRemoved(keyAlongX(0));
  bases.put(keyAlongX(0), 10);
  for (const int x : {1, 2, 3, 3, 99}) {
    bases.noteRemoved(keyAlongX(x));
  }
  EXPECT_EQ(bases.take(keyAlongX(0)), 10);
  EXPECT_EQ(bases.take(keyAlongX(0)), std::nullopt);
  EXPECT_EQ(bases.take(keyAlongX(1)), std::nullopt);
  EXPECT_EQ(bases.take(keyAlongX(2)), 2);
  EXPECT_EQ(bases.take(keyAlongX(3)), 3);
  EXPECT_EQ(bases.take(keyAlongX(4)), 4);
}

/// The server takes a group's removals first, and may have a lower limit. The SDK takes them last.
TEST(PatchBases, AReceiverHasEveryBaseOfItsSenderInEitherOrder) {
  for (const std::size_t senderLimit : {3, 6}) {
    Random random(1);
    PatchBases<int> sender(senderLimit);
    PatchBases<int> receiver(6);
    std::set<int> displayed;
    int returnCount = 0;
    for (int group = 0; group < 2000; ++group) {
      std::vector<int> removed;
      std::vector<int> sent;
      for (const int x : std::set{random.below(24), random.below(24), random.below(24)}) {
        (displayed.contains(x) && random.below(3) > 0 ? removed : sent).push_back(x);
      }
      for (const int x : removed) {
        sender.noteRemoved(keyAlongX(x));
      }
      for (const int x : sent) {
        const bool isNew = displayed.insert(x).second;
        if (const std::optional<int> base = sender.take(keyAlongX(x))) {
          ASSERT_EQ(receiver.take(keyAlongX(x)), base) << group;
          returnCount += isNew ? 1 : 0;
        }
        sender.put(keyAlongX(x), group);
        receiver.put(keyAlongX(x), group);
      }
      for (const int x : removed) {
        receiver.noteRemoved(keyAlongX(x));
        displayed.erase(x);
      }
    }
    EXPECT_GT(returnCount, 100);
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
