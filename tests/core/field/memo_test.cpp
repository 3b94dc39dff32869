#include "field/memo.h"

#include <gtest/gtest.h>

#include <algorithm>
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

struct Weighed {
  std::size_t bytes() const { return owned ? 1 : 0; }

  std::shared_ptr<void> owned;
};

TEST(RecentMap, ForgetsOnlyAsMuchAsItGains) {
  constexpr int kCapacity = 8;
  detail::RecentMap<int, Weighed> map(kCapacity);
  const auto owned = std::make_shared<int>();
  for (int key = 0; key < 5 * kCapacity; ++key) {
    map.update(key, [&](Weighed& value) { value.owned = owned; });
    ASSERT_EQ(owned.use_count() - 1, std::min(key + 1, kCapacity));
    ASSERT_TRUE(map.find(0).owned) << "the one that is always in use";
  }
}

TEST(RecentMap, LetsOtherThreadsInWhileItFreesAValue) {
  detail::RecentMap<int, Weighed> map(2);
  std::vector<std::future<void>> readers;
  const auto letAReaderIn = [&](void* /*nothing*/) {
    readers.push_back(std::async(std::launch::async, [&] { map.find(-1); }));
    EXPECT_EQ(readers.back().wait_for(std::chrono::seconds(30)), std::future_status::ready);
  };
  const auto keep = [&](int key, const std::shared_ptr<void>& owned) {
    map.update(key, [&](Weighed& value) { value.owned = owned; });
  };
  keep(0, std::shared_ptr<void>(&map, letAReaderIn));
  keep(0, std::shared_ptr<void>(&map, letAReaderIn));
  EXPECT_EQ(readers.size(), 1U) << "the value that was replaced";
  for (int key = 1; key < 6; ++key) {
    keep(key, std::make_shared<int>());
  }
  EXPECT_EQ(readers.size(), 2U) << "the value that was forgotten";
}

}  // namespace
}  // namespace VoxelForgeCore::testing
