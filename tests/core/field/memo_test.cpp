#include "field/memo.h"

#include <gtest/gtest.h>

namespace VoxelForgeCore::testing {
namespace {

using detail::Memo;

TEST(Memo, KeepsWhatIsUsedAndForgetsTheRest) {
  Memo memo(10 * Memo::kLeastEntryBytes);
  int made = 0;
  const auto recall = [&](int place, const void* owner = nullptr) {
    return memo.recall({owner, {0, 0, 0, place}}, [&] { return ++made; });
  };
  const std::weak_ptr<const int> unused = recall(-1);
  const int used = *recall(0);
  EXPECT_NE(*recall(0, &memo), used);
  EXPECT_FALSE(unused.expired());
  for (int place = 1; place < 30; ++place) {
    recall(place);
    ASSERT_EQ(*recall(0), used);
  }
  EXPECT_TRUE(unused.expired());
}

TEST(Memo, KeepsFewerOfLargeValues) {
  Memo memo(10 * Memo::kLeastEntryBytes);
  const auto recall = [&](int place) {
    return memo.recall({nullptr, {0, 0, 0, place}},
                       [] { return std::vector(5, std::vector<char>(Memo::kLeastEntryBytes)); });
  };
  const std::weak_ptr<const void> first = recall(0);
  for (int place = 1; place < 5; ++place) {
    EXPECT_FALSE(first.expired());
    recall(place);
  }
  EXPECT_TRUE(first.expired());
}

}  // namespace
}  // namespace VoxelForgeCore::testing
