#include "VoxelForgeWater.h"

#include "Materials/MaterialInterface.h"
#include "ProceduralMeshComponent.h"
#include "VoxelForgeMeshPool.h"
#include "VoxelForgeSpace.h"
#include "VoxelForgeWorld.h"

void FVoxelForgeWater::Show(const VfTile& Tile)
{
	const FIntVector4 Key = FVoxelForgeSpace::ToKey(Tile.key);
	const uint64_t Hash = Tile.water != nullptr && Actor.bDrawWater ? Tile.water->hash : 0;
	if (Shown.FindRef(Key).Hash == Hash)
	{
		return;
	}
	Hide(Tile.key);
	if (Hash == 0)
	{
		return;
	}
	UProceduralMeshComponent* Component =
	    Pool.Acquire(Actor, FVoxelForgeSpace::ToRelative(Tile.originVoxels));
	Component->SetVisibility(true);
	Component->SetCastShadow(false);
	Component->SetCollisionProfileName(TEXT("NoCollision"));
	Component->SetMaterial(0, Actor.WaterMaterial ? Actor.WaterMaterial.Get() : Fallback);
	FVoxelForgeSpace::SetWaterSection(*Component, 0, *Tile.water);
	Component->RegisterComponent();
	Shown.Add(Key, {Component, Hash});
}

void FVoxelForgeWater::Hide(const VfTileKey& Key)
{
	Pool.Release(Shown.FindRef(FVoxelForgeSpace::ToKey(Key)).Component);
	Shown.Remove(FVoxelForgeSpace::ToKey(Key));
}

void FVoxelForgeWater::Clear()
{
	for (const auto& Pair : Shown)
	{
		Pool.Release(Pair.Value.Component);
	}
	Shown.Empty();
}
