// The octree of events in memory, against a scan.
#include <gmock/gmock.h>

#include <cmath>

#include "history/history_reader.h"
#include "history/history_writer.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

TEST(EventIndex, FindsWhatAScanFindsInOrder) {
  Random random(2);
  const Vec3d centres[] = {{}, {32, -64, 4096}, {3'997'000, -3'997'000, 3'997'000}};
  const auto anyScale = [&] { return std::exp2(random.between(-3, 10)); };
  const auto anyPlace = [&] {
    const Vec3d& centre = centres[random.below(3)];
    return randomNear(random, centre, anyScale());
  };
  const EditHistory history;
  std::vector<BoxQ> reaches;
  for (std::uint64_t sequence = 1; sequence <= 500; ++sequence) {
    std::vector<Brush> brushes;
    while (brushes.size() < 3) {
      const Vec3d place = anyPlace();
      reaches.push_back(brushes.emplace_back(randomBrush(random, place, anyScale())).reach());
    }
    addTransaction(history, sequence, 0, brushes);
  }
  for (int round = 0; round < 600; ++round) {
    // Every other box just touches a brush's corner.
    const Vec3i corner = round % 2 == 0 ? toQ(anyPlace()) : reaches[round].high;
    const BoxQ box{corner, corner + Vec3i{1, 1, 1} * toQ(anyScale())};
    const std::size_t sequence = random.below(520);
    std::vector<BoxQ> expected;
    std::ranges::copy_if(std::span(reaches).first(lesser(3 * sequence, reaches.size())),
                         std::back_inserter(expected),
                         [&](const BoxQ& reach) { return reach.meets(box); });
    EventReader<IndexedBrush> reader(history, sequence);
    ASSERT_TRUE(std::ranges::equal(reader.find(box), expected, {}, &IndexedBrush::reach)) << round;
  }
}

TEST(EventIndex, FindsTheSameFromAFocusAsFromTheRoot) {
  Random random(9);
  const EditHistory history;
  for (std::uint64_t sequence = 1; sequence <= 3000; ++sequence) {
    const bool isLarge = sequence % 20 == 0;
    const Brush brush(sphere(EditBrush::Operation::carve,
                             toVoxels(toQ(randomNear(random, {}, isLarge ? 60 : 300))),
                             isLarge ? 150 : 3));
    addTransaction(history, sequence, 0, {&brush, 1});
  }
  std::size_t foundCount = 0;
  for (int count = 0; count < 500; ++count) {
    const BoxQ inner = BoxQ::at(toQ(randomNear(random, {}, 300))).grown(kVoxelQ << count % 7);
    const std::uint64_t sequence = 1 + random.below(3000);
    const std::uint64_t after = count % 2 == 0 ? 0 : sequence / 2;
    EventReader<IndexedBrush> reader(history, sequence);
    const auto found = reader.find(inner, after);
    reader.focusOn(inner.grown(count % 3 * kVoxelQ));
    EXPECT_EQ(reader.find(inner, after), found);
    EXPECT_EQ(reader.find(inner, after, 2).size(), std::min<std::size_t>(2, found.size()));
    foundCount += found.size();
  }
  EXPECT_GT(foundCount, 5000U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
