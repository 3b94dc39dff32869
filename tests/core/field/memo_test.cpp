#include "field/memo.h"

#include <gtest/gtest.h>

#include <future>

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
  Memo memo(21 * Memo::kLeastEntryBytes);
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

struct Owner {
  static std::size_t heapBytes() { return 0; }

  std::shared_ptr<void> owned;
};

TEST(Memo, LetsOtherThreadsInWhileItFreesAValue) {
  Memo memo(2 * Memo::kLeastEntryBytes);
  const auto recall = [&](int place, auto make) { memo.recall({nullptr, {0, 0, 0, place}}, make); };
  const auto makeEmpty = [] { return Owner(); };
  std::vector<std::future<void>> readers;
  const auto letAReaderIn = [&](void* /*nothing*/) {
    readers.push_back(std::async(std::launch::async, [&] { recall(0, makeEmpty); }));
    EXPECT_EQ(readers.back().wait_for(std::chrono::seconds(30)), std::future_status::ready);
  };
  const auto makeWatched = [&] { return Owner{std::shared_ptr<void>(&memo, letAReaderIn)}; };

  recall(0, [&] {
    recall(0, makeWatched);  // As if another thread had made the same value first.
    return makeWatched();
  });
  EXPECT_EQ(readers.size(), 1U) << "the value that was replaced";
  for (int place = 1; place < 6; ++place) {
    recall(place, makeEmpty);
  }
  EXPECT_EQ(readers.size(), 2U) << "the value that was evicted";
}

}  // namespace
}  // namespace VoxelForgeCore::testing
