#include "disk_cache.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/temp_dir.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

constexpr std::uint64_t kCacheBytes = 1 << 20;
constexpr DiskCache::Shelf kShelf{UINT64_MAX, DiskCache::Kind::tile};

TileKey keyNumbered(int number) { return {{-number, number, 0}, number % 3}; }
std::string bytesNumbered(int number) {
  std::string bytes(20'000, static_cast<char>(number));
  return bytes;
}

TEST(DiskCache, KeepsShelvesApartAndOutlastsItsOwner) {
  const test::TempDir files;
  DiskCache(files.file("a/b"), kCacheBytes).keep(kShelf, keyNumbered(5), UINT64_MAX - 1, "five");
  DiskCache cache(files.file("a/b"), kCacheBytes);
  EXPECT_EQ(cache.find(kShelf, keyNumbered(5)).value().bytes, "five");
  EXPECT_THAT(cache.list(kShelf, 9),
              testing::ElementsAre(HeldTile{keyNumbered(5), UINT64_MAX - 1}));
  EXPECT_FALSE(cache.find({1, DiskCache::Kind::tile}, keyNumbered(5)));
  EXPECT_FALSE(cache.find({UINT64_MAX, DiskCache::Kind::segment}, keyNumbered(5)));

  DiskCache off("", kCacheBytes);
  off.keep(kShelf, keyNumbered(5), 1, "five");
  EXPECT_FALSE(off.find(kShelf, keyNumbered(5)));
}

TEST(DiskCache, StaysWithinItsSizeAndDropsWhatWasUsedLeastRecently) {
  const test::TempDir files;
  {
    DiskCache cache(files.path(), kCacheBytes);
    for (int number = 0; number < 200; ++number) {
      cache.keep(kShelf, keyNumbered(number), 1, bytesNumbered(number));
      ASSERT_TRUE(cache.find(kShelf, keyNumbered(0))) << number;
    }
    EXPECT_FALSE(cache.find(kShelf, keyNumbered(1)));
    EXPECT_TRUE(cache.find(kShelf, keyNumbered(170)));
  }
  EXPECT_LE(std::filesystem::file_size(files.file(DiskCache::kFileName)), kCacheBytes);
}

TEST(DiskCache, TwoOwnersShareAFile) {
  const test::TempDir files;
  const auto churn = [&] {
    DiskCache cache(files.path(), kCacheBytes);
    for (int number = 0; number < 150; ++number) {
      cache.keep(kShelf, keyNumbered(number), number, bytesNumbered(number));
      if (const auto entry = cache.find(kShelf, keyNumbered(number / 2))) {
        EXPECT_EQ(entry->bytes, bytesNumbered(number / 2));
      }
    }
  };
  {
    const std::jthread other(churn);
    churn();
  }
  EXPECT_THAT(DiskCache(files.path(), kCacheBytes).list(kShelf, 99),
              testing::SizeIs(testing::Gt(30U)));
}

}  // namespace
}  // namespace voxelforge::client
