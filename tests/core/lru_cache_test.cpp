#include "VoxelForgeCore/internal/lru_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace VoxelForgeCore::testing {
namespace {

using NumberCache = LruCache<int, int>;

/// Stores ten times the key, and returns the keys that this evicted.
std::vector<int> insertNumber(NumberCache& cache, int key, std::size_t charge) {
  cache.findOrAdd(key) = 10 * key;
  std::vector<int> evicted;
  for (const NumberCache::Entry& entry : cache.setCharge(key, charge)) {
    evicted.push_back(entry.key);
  }
  return evicted;
}

TEST(LruCache, EvictsTheLeastRecentlyUsedAndNoMoreThanItMust) {
  NumberCache cache(4);
  for (int key = 1; key <= 4; ++key) {
    EXPECT_THAT(insertNumber(cache, key, 1), ::testing::IsEmpty());
  }
  EXPECT_EQ(*cache.find(1), 10);
  EXPECT_EQ(cache.findOrAdd(2), 20);
  EXPECT_THAT(insertNumber(cache, 5, 3), ::testing::ElementsAre(3, 4, 1));
  EXPECT_EQ(cache.find(1), nullptr);
  EXPECT_EQ(cache.totalCharge(), 4U);
}

TEST(LruCache, DoesNotCountAPeekAsAUse) {
  NumberCache cache(2);
  insertNumber(cache, 2, 1);
  insertNumber(cache, 4, 1);
  EXPECT_EQ(*cache.peek(2), 20);
  EXPECT_EQ(cache.peek(3), nullptr);
  EXPECT_EQ(cache.peekLowerBound(1)->key, 2);
  EXPECT_EQ(cache.peekLowerBound(5), nullptr);
  EXPECT_THAT(insertNumber(cache, 6, 1), ::testing::ElementsAre(2));
}

TEST(LruCache, ReplacesAChargeAndEvictsAnEntryThatCannotFit) {
  NumberCache cache(5);
  insertNumber(cache, 1, 4);
  insertNumber(cache, 1, 2);
  EXPECT_THAT(insertNumber(cache, 2, 3), ::testing::IsEmpty());
  EXPECT_THAT(insertNumber(cache, 2, 6), ::testing::ElementsAre(1, 2));
  EXPECT_EQ(cache.totalCharge(), 0U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
