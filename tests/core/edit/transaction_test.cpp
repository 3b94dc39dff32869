// The rules of a World's log, and the views of it.
#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <set>

#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using ::testing::HasSubstr;
using BrushShape = EditBrush::Shape;
using Operation = EditBrush::Operation;

constexpr Vec3d kTileMiddle{16, 16, -112};
constexpr TileKey kEditedTile{{0, 0, -4}, 0};
const EditBrush kDig = sphere(Operation::carve, kTileMiddle, 5);

TEST(Transactions, ARepeatGivesTheFirstResultAndOtherReuseIsRefused) {
  World world = rockWorld();
  std::string error;
  const std::vector<TileKey> desired{
      kEditedTile, {{9, 9, 9}, 0}, {{0, 0, -2}, 1}, kEditedTile, {{}, 77}};
  EXPECT_FALSE(world.applyEditTransaction({0, {kDig}}, desired, error));
  const EditResult first = world.applyEditTransaction({5, {kDig}}, desired, error).value();
  EXPECT_EQ(first.affectedByLod[0], std::vector{kEditedTile});
  EXPECT_EQ(first.affectedByLod[1].size(), 1U);
  ASSERT_TRUE(
      world.applyEditTransaction({9, {sphere(Operation::addRock, kTileMiddle, 2)}}, {}, error));
  const std::uint64_t hash = surfaceOf(world, kEditedTile).hash;

  EditBrush rounded = kDig;
  rounded.radius += 0.001;
  rounded.strength = 3;
  EXPECT_EQ(world.applyEditTransaction({5, {rounded}}, {}, error), first);
  EXPECT_FALSE(world.applyEditTransaction({5, {kDig, kDig}}, desired, error));
  EXPECT_THAT(error, HasSubstr("sequence 5 was already applied with other brushes"));
  EXPECT_FALSE(world.applyEditTransaction({7, {kDig}}, desired, error));
  EXPECT_THAT(error, HasSubstr("must be above 9"));
  EXPECT_EQ(world.sequence(), 9U);
  EXPECT_EQ(surfaceOf(world, kEditedTile).hash, hash);
}

TEST(Transactions, OneBadBrushRefusesThemAll) {
  const auto offset = Operation::densityOffset;
  const std::pair<EditBrush, const char*> cases[] = {
      {{.a{NAN, 0, 0}, .radius = 1}, "brushes[1].a: "},
      {{.a{0, 0, 4e6 + 1}, .radius = 1}, "brushes[1].a: "},
      {{.radius = 0}, "brushes[1].radius: "},
      {{.radius = INFINITY}, "brushes[1].radius: "},
      {{.shape = static_cast<BrushShape>(6), .radius = 1}, "brushes[1].shape: "},
      {{.operation = static_cast<Operation>(-1), .radius = 1}, "brushes[1].operation: "},
      {{.operation = offset, .radius = 1, .strength = NAN}, "brushes[1].strength: "},
      {{.operation = offset, .radius = 1, .falloff = -1}, "brushes[1].falloff: "},
      {{.shape = BrushShape::roundedBox, .b{1, 0, 1}}, "brushes[1].b: "},
      {{.shape = BrushShape::roundedBox, .b{4, 1, 4}, .radius = 2}, "smallest half-extent"},
      {{.shape = BrushShape::capsule, .b{0, 4095, 0}, .radius = 1}, "measures 4097 voxels"},
      {{BrushShape::roundedBox, offset, {}, {2000, 1, 1}, 0, 1, 49}, "measures 4098 voxels"}};
  World world = rockWorld();
  std::string error;
  for (const auto& [brush, message] : cases) {
    EXPECT_FALSE(world.applyEditTransaction({1, {kDig, brush}}, {}, error));
    EXPECT_THAT(error, HasSubstr(message));
  }
  for (const std::size_t count : {std::size_t{0}, kMaxBrushesPerTransaction + 1}) {
    EXPECT_FALSE(world.applyEditTransaction({1, std::vector(count, kDig)}, {}, error));
  }
  EXPECT_EQ(world.sequence(), 0U);
  edit(world, {sphere(Operation::carve, {}, 1)});
  EXPECT_TRUE(world.isSolidAt(kTileMiddle));
}

TEST(Transactions, TheDigestCoversTheSequenceEachFieldAndTheOrder) {
  const EditBrush base{
      BrushShape::capsule, Operation::densityOffset, {1, 2, 3}, {4, 5, 6}, 7, 8, 9};
  std::vector<EditBrush> variants(12, base);
  for (int axis = 0; axis < 3; ++axis) {
    variants[axis].a[axis] += kVoxelsPerQ;
    variants[3 + axis].b[axis] += kVoxelsPerQ;
  }
  variants[6].radius += kVoxelsPerQ;
  variants[7].strength += kVoxelsPerQ;
  variants[8].falloff += kVoxelsPerQ;
  variants[9].shape = BrushShape::roundedBox;
  variants[10].operation = Operation::carve;
  std::set digests{transactionDigest(2, {&base, 1}), transactionDigest(1, std::vector{base, kDig}),
                   transactionDigest(1, std::vector{kDig, base})};
  for (const EditBrush& variant : variants) {
    digests.insert(transactionDigest(1, {&variant, 1}));
  }
  EXPECT_EQ(digests.size(), 3 + variants.size());
}

TEST(Views, KeepTheirPastAndOutliveTheirWorld) {
  std::optional<World> world = rockWorld();
  const EditBrush fill = sphere(Operation::addRock, kTileMiddle, 2);
  edit(*world, {kDig});
  const WorldView dug = world->view();
  const WorldView predicted = dug.withBrushes({&fill, 1});
  edit(*world, {fill});
  const WorldView filled = world->view();
  world.reset();

  EXPECT_FALSE(dug.isSolidAt(kTileMiddle));
  EXPECT_TRUE(filled.isSolidAt(kTileMiddle));
  EXPECT_EQ(surfaceOf(predicted, kEditedTile).hash, surfaceOf(filled, kEditedTile).hash);
  EXPECT_EQ(surfaceOf(filled.at(1), kEditedTile).hash, surfaceOf(dug, kEditedTile).hash);
  EXPECT_FALSE(dug.at(2).isSolidAt(kTileMiddle)) << "a view cannot see its future";
  EXPECT_TRUE(filled.at(0).isSolidAt(kTileMiddle));
  EXPECT_FALSE(predicted.withBrushes({&kDig, 1}).isSolidAt(kTileMiddle));
}

TEST(Views, AreReadOnThreadsWhileEditsGoOn) {
  Random random(1);
  World world = rockWorld();
  std::vector<std::pair<std::uint64_t, std::future<std::uint64_t>>> readers;
  for (int i = 1; i <= 400; ++i) {
    edit(world, {randomBrush(random, randomNear(random, kTileMiddle, 40), 4)});
    if (i % 40 == 1) {
      readers.emplace_back(i, std::async(std::launch::async, [view = world.view()] {
                             return surfaceOf(view, kEditedTile).hash;
                           }));
    }
  }
  std::set<std::uint64_t> hashes;
  for (auto& [sequence, reader] : readers) {
    const std::uint64_t hash = reader.get();
    EXPECT_EQ(hash, surfaceOf(world.at(sequence), kEditedTile, {.reference = true}).hash);
    hashes.insert(hash);
  }
  EXPECT_GT(hashes.size(), 5U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
