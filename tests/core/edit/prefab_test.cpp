// Copying and pasting, and the mining rules.
#include <gmock/gmock.h>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "asset/stamp_grid.h"
#include "json/base64.h"
#include "math/rotation.h"
#include "math/voxel_box.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Vec3d kQuarry{112, 112, -112};
constexpr std::uint8_t kSandId = 4;
constexpr std::uint8_t kGold = 18;

/// Stone, with a ball of gold of radius 3 at the quarry.
World goldWorld() {
  World world = rockWorld();
  edit(world,
       {{.operation = EditBrush::Operation::paint, .a = kQuarry, .radius = 3, .material = kGold}});
  return world;
}

EditRequest requestFrom(const WorldView& view, const std::string& line) {
  std::string error;
  return orThrow(parseLogLine(line, error, view.snapshot().configuration().palette), error).request;
}

std::int64_t goldIn(const WorldView& view) {
  const EditBrush all = sphere(EditBrush::Operation::carve, kQuarry, 8);
  const Yields yields = view.measureYields({&all, 1});
  return !yields.empty() && yields.back().material == kGold ? yields.back().dug : 0;
}

TEST(Prefab, APasteEqualsItsSourceAtEveryQuarterTurn) {
  const World source = archetypeWorld("surface_world");
  const Vec3d site = groundAt(source, 7, 9);
  const VoxelBox box{{-2, 3, std::floor(site.z) - 8}, {15, 15, std::floor(site.z) + 5}};
  for (const Vec3d& turn : {Vec3d{}, Vec3d{90, 0, 0}, Vec3d{180, -90, 0}, Vec3d{-90, 0, 90}}) {
    World world = turn.x == 90 ? airWorld() : rockWorld();
    edit(world, {pasteBrush(uploadCopy(world, source, box), kQuarry, turn)});
    int rockCount = 0;
    for (const Vec3d& point : pointsIn(box)) {
      const Vec3d pasted = kQuarry + Rotation(turn).toWorld(point - copyAnchor(box));
      const float density = source.densityAt(point);
      ASSERT_EQ(world.isSolidAt(pasted), density < 0) << describe(point);
      if (density < 0) {
        ASSERT_EQ(world.materialAt(pasted), source.materialAt(point)) << describe(point);
        ++rockCount;
      }
      if (boxesMeet(grownBox(box, -2), {point, point})) {
        ASSERT_NEAR(world.densityAt(pasted), density, 8.0 / 1024) << describe(point);
      }
    }
    EXPECT_THAT(rockCount, ::testing::AllOf(::testing::Gt(500), ::testing::Lt(3000)));
  }
}

TEST(Prefab, APasteChangesNothingOutsideItsBoxAndHoldsNoGhost) {
  World world = airWorld();
  edit(world, {sphere(EditBrush::Operation::addRock, kQuarry, 3)});
  const VoxelBox box{kQuarry - Vec3d{5, 5, 5}, kQuarry + Vec3d{6, 6, 6}};
  const EditBrush paste = pasteBrush(uploadCopy(world, rockWorld(), box), kQuarry);
  undoEntry(world, 1);
  EXPECT_THAT(world.measureYields({&paste, 1}), ElementsAre(Yield{0, 0, 11 * 11 * 11 * 8}));

  undoEntry(world, world.sequence());
  edit(world, {paste});
  const std::uint64_t pasted = surfaceOf(world, tileAt(kQuarry, 0)).hash;
  undoEntry(world, 1);
  EXPECT_EQ(surfaceOf(world, tileAt(kQuarry, 0)).hash, pasted);
}

TEST(Prefab, WhatItReplacesIsPaidAndWhatMayNotBePlacedIsSubstituted) {
  World world = goldWorld();
  const std::int64_t gold = goldIn(world);
  const Stamp nugget = uploadCopy(world, world, grownBox({kQuarry, kQuarry}, 5));
  EditBrush paste = pasteBrush(nugget, kQuarry);
  paste.material = kSandId;
  const Palette& palette = world.snapshot().configuration().palette;
  edit(world, withMiningRules({&paste, 1}, {}, {.placesAnyMaterial = false}, palette));
  EXPECT_EQ(goldIn(world), 0);
  EXPECT_EQ(world.materialAt(kQuarry), kSandId);
  EXPECT_EQ(world.at(2).measureYields(world.brushesChangedBy(3)).back(), (Yield{kGold, gold, 0}));

  World guarded(load(worldFile(R"({"ops": [{"op": "constant_void"}]})", 1,
                               R"("materials": [{"id": 18, "diggable": false}], )")));
  uploadCopy(guarded, goldWorld(), grownBox({kQuarry, kQuarry}, 5));
  edit(guarded, {paste});
  EXPECT_EQ(guarded.materialAt(kQuarry), kSandId);
}

TEST(Prefab, ACopyThatHidesWhatIsBuriedIsTheSameWithAndWithoutOre) {
  const auto copyOf = [](World world, bool hidesBuried) {
    edit(world, {sphere(EditBrush::Operation::carve, kQuarry + Vec3d{9, 0, 0}, 3)});
    std::string error;
    return orThrow(world.copy(grownBox({kQuarry, kQuarry}, 10), error, hidesBuried), error);
  };
  EXPECT_EQ(copyOf(goldWorld(), true), copyOf(rockWorld(), true));
  EXPECT_NE(copyOf(goldWorld(), false), copyOf(rockWorld(), false));
}

TEST(Prefab, AnUnknownOversizedOrDamagedStampIsRefusedAndChangesNothing) {
  World world = goldWorld();
  std::string error;
  EXPECT_FALSE(world.copy({{0, 0, 0}, {128, 127, 127}}, error));
  EXPECT_THAT(error, HasSubstr("box: a stamp has from 2 to 1024 samples"));
  EXPECT_FALSE(world.copy({{0, 0, 0}, {4, std::nan(""), 4}}, error));

  const Stamp stamp = orThrow(world.copy(grownBox({kQuarry, kQuarry}, 4), error), error);
  EXPECT_FALSE(world.applyEditTransaction({2, {pasteBrush(stamp, kQuarry)}}, {}, error));
  EXPECT_EQ(error, "brushes[0].asset: the world has no asset " + formatHash(stamp.hash()));

  const std::string bytes(stamp.bytes());
  const auto isTaken = [&](const std::string& damaged) {
    const std::optional<Stamp> read = Stamp::fromBytes(damaged, error);
    return read && world.checkAsset(*read, error);
  };
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(isTaken(bytes.substr(0, size))) << size;
  }
  EXPECT_FALSE(isTaken(bytes + "x"));
  EXPECT_FALSE(isTaken(bytes.substr(0, bytes.size() - 1) + static_cast<char>(~bytes.back())));
  EXPECT_FALSE(isTaken(bytes + std::string(kMaxStampBytes, '\0')));
  EXPECT_THAT(error, HasSubstr("over the limit of 1048576"));
  EXPECT_TRUE(isTaken(bytes));

  // A prefab is no change that ends at its edge.
  const EditBrush smooth{.operation = EditBrush::Operation::smooth,
                         .a = kQuarry,
                         .radius = 4,
                         .strength = 1,
                         .stamp = stamp};
  EXPECT_FALSE(world.applyEditTransaction({2, {smooth}}, {}, error));
  EXPECT_THAT(error, HasSubstr("brushes[0].stamp"));
  EXPECT_EQ(world.sequence(), 1U);
}

TEST(Prefab, AnAssetIsKnownFromItsOwnEntryOn) {
  World world = goldWorld();
  const Stamp stamp = uploadCopy(world, world, grownBox({kQuarry, kQuarry}, 4));
  uploadCopy(world, world, grownBox({kQuarry, kQuarry}, 4));
  EXPECT_EQ(world.findAsset(stamp.hash()).value().sequence, 2U);
  EXPECT_FALSE(world.at(1).findAsset(stamp.hash()));
  EXPECT_THAT(world.assets(), ::testing::SizeIs(1));
  const EditRequest upload{.action = AddAsset{stamp}};
  EXPECT_EQ(requestFrom(world, formatRequestLine(upload)), upload);
}

TEST(Base64, AgreesWithItsStandard) {
  for (const auto& [bytes, text] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}, {"\xfb\xff", "+/8="}}) {
    EXPECT_EQ(toBase64(bytes), text);
    EXPECT_EQ(fromBase64(text), bytes);
  }
  EXPECT_EQ(fromBase64("Zm=8"), std::nullopt);
}

TEST(Mining, SpareAndTooLittlePowerLeaveTheOreStanding) {
  const std::string dig =
      R"("brushes":[{"shape":"sphere","operation":"carve","a":[112,112,-112],"radius":6)";
  const std::int64_t gold = goldIn(goldWorld());
  for (const auto& [line, left] : std::initializer_list<std::pair<std::string, std::int64_t>>{
           {"{" + dig + R"(,"spare":["gold_ore"]}]})", gold},
           {R"({"power":3.9,)" + dig + "}]}", gold},
           {R"({"power":4,)" + dig + "}]}", 0}}) {
    World world = goldWorld();
    std::string error;
    ASSERT_TRUE(applyEntry(world, 2, requestFrom(world, line), error)) << error;
    EXPECT_EQ(goldIn(world), left) << line;
    EXPECT_FALSE(world.isSolidAt(kQuarry + Vec3d{5, 0, 0}));
  }
}

TEST(Mining, AWeakPickDoesNotEvenDentHardRock) {
  World world = rockWorld();
  edit(world, {sphere(EditBrush::Operation::carve, kQuarry, 5.3)});
  const std::uint64_t cave = surfaceOf(world, tileAt(kQuarry, 0)).hash;
  const EditBrush dig = sphere(EditBrush::Operation::carve, kQuarry + Vec3d{5, 0, 0}, 3);
  edit(world, withMiningRules({&dig, 1}, {.power = 9}, {.maxPower = 1},
                              world.snapshot().configuration().palette));
  EXPECT_EQ(surfaceOf(world, tileAt(kQuarry, 0)).hash, cave);
}

TEST(Mining, APlayersPaintDestroysNoOre) {
  World world = goldWorld();
  const std::int64_t gold = goldIn(world);
  const EditBrush paint{
      .operation = EditBrush::Operation::paint, .a = kQuarry, .radius = 30, .material = kSandId};
  edit(world, withMiningRules({&paint, 1}, {}, {.placesAnyMaterial = false},
                              world.snapshot().configuration().palette));
  EXPECT_EQ(goldIn(world), gold);
  EXPECT_EQ(world.materialAt(kQuarry + Vec3d{5, 0, 0}), kSandId);
  EXPECT_TRUE(isResendOf({.brushes = world.brushesChangedBy(2)}, {.brushes = {paint}}));
  EditBrush other = paint;
  other.spare = {kSandId};
  EXPECT_FALSE(isResendOf({.brushes = world.brushesChangedBy(2)}, {.brushes = {other}}));
}

TEST(Mining, ACapIsMetExactlyAndListsAllThatIsAllowed) {
  const World world = airWorld();
  const auto refusalUnder = [&](const std::string& caps) {
    const EditRequest request =
        requestFrom(world, "{" + caps +
                               R"(,"brushes":[{"shape":"rounded_box","operation":"add_rock",)"
                               R"("a":[112,112,-112],"b":[2,2,2],"material":"sand"}]})");
    EXPECT_EQ(requestFrom(world, formatRequestLine(request)), request);
    std::string error;
    resolveRequest(world, request, error);
    return error;
  };
  EXPECT_EQ(refusalUnder(R"("max_added":{"sand":512},"max_dug":{})"), "");
  EXPECT_EQ(refusalUnder(R"("max_added":{"4":511})"),
            "max_added: the edit comes to 512 units of \"sand\", over the cap of 511");
  EXPECT_THAT(refusalUnder(R"("max_added":{"stone":9999})"), HasSubstr("over the cap of 0"));
}

TEST(Mining, HardnessIsKeptInTheSnapshotAndOutOfTheFingerprint) {
  const ResolvedWorldSnapshot tuned =
      load(worldFile(stratumOf("maze"), 1, R"("materials": [{"id": 18, "hardness": 7.5}], )"));
  EXPECT_EQ(load(tuned.toJson()).configuration().palette[kGold].hardness, 7.5);
  EXPECT_EQ(tuned.fingerprint(), load(worldFile(stratumOf("maze"), 1)).fingerprint());
}

}  // namespace
}  // namespace VoxelForgeCore::testing
