// Water and spawn points, from a world whose map lies in the pak.
#include "Materials/MaterialInterface.h"
#include "Misc/FileHelper.h"
#include "tests/support/shore.h"
#include "tests/unreal_client/stage.h"

namespace voxelforge::test {
namespace {

constexpr FVector kOverShallows(500, -250, kSeaLevel * 25);

class UnrealWater : public Stage {
 protected:
  UnrealWater() {
    pack(kShore);
    FFileHelper::Pak["./Content/Worlds/maps/slope.r16"] = shoreMap();
    move(player, kOverShallows);
  }

  static Hit drawnOverShallows() {
    const FVector place = kOverShallows + FVector(1.3, 0.7, 0);
    return trace(Layer::drawn, place + FVector(0, 0, 500), place - FVector(0, 0, 500)).value();
  }
};

TEST_F(UnrealWater, IsDrawnDoesNotCollideAndOutlastsADig) {
  terrain->WaterMaterial = NewObject<UMaterialInterface>(nullptr);
  play();
  const Hit water = drawnOverShallows();
  EXPECT_NEAR(water.location.Z, kOverShallows.Z, 0.01);
  EXPECT_EQ(water.component->Materials.at(0).Get(), terrain->WaterMaterial.Get());
  EXPECT_FALSE(water.component->CastShadow);
  const double bed = groundAt(kOverShallows).value();
  EXPECT_NEAR(bed, -56.5 * 25, 3);

  const FVector* const vertices = water.component->Sections[0].Positions.GetData();
  awaitSequence(awaitEdit(terrain->Carve({kOverShallows.X, kOverShallows.Y, bed}, 100)).Sequence);
  EXPECT_LT(groundAt(kOverShallows).value(), bed - 50);
  EXPECT_EQ(drawnOverShallows().component->Sections[0].Positions.GetData(), vertices);

  move(player, {0, 0, 100'000});
  awaitView();
  EXPECT_THAT(componentsOf(Layer::drawn), testing::IsEmpty());
}

TEST_F(UnrealWater, CanBeLeftOut) {
  terrain->bDrawWater = false;
  play();
  EXPECT_NEAR(drawnOverShallows().location.Z, groundAt(kOverShallows).value(), 0.01);
}

TEST_F(UnrealWater, ASpawnPointIsInTheLevelsCoordinates) {
  play();
  const FVoxelForgeSpawnPoint& spawn = heard.joins.at(0).SpawnPoints[0];
  EXPECT_EQ(utf8(spawn.Name), "beach");
  EXPECT_EQ(spawn.Floor.Y, -250);
  EXPECT_NEAR(spawn.Floor.Z, groundAt(spawn.Floor).value(), 12);
  EXPECT_NEAR(spawn.Forward.X, -0.866, 0.001);
  EXPECT_NEAR(spawn.Forward.Y, -0.5, 0.001);
}

}  // namespace
}  // namespace voxelforge::test
