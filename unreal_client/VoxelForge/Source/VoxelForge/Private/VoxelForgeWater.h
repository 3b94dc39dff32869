#pragma once

#include "CoreMinimal.h"
#include "VoxelForgeModule.h"

class AVoxelForgeWorld;
class UMaterialInterface;
class UProceduralMeshComponent;
class UVoxelForgeMeshPool;

/** The water that is drawn: a component for each tile that has any, which digs leave as it is. */
class FVoxelForgeWater
{
public:
	/** All three outlive it. */
	FVoxelForgeWater(AVoxelForgeWorld& InActor, UVoxelForgeMeshPool& InPool, UMaterialInterface* InFallback)
	    : Actor(InActor), Pool(InPool), Fallback(InFallback)
	{
	}

	void Show(const VfTile& Tile);
	void Hide(const VfTileKey& Key);
	void Clear();

private:
	struct FShown
	{
		UProceduralMeshComponent* Component = nullptr;
		uint64_t Hash = 0;
	};

	AVoxelForgeWorld& Actor;
	UVoxelForgeMeshPool& Pool;
	UMaterialInterface* Fallback;
	TMap<FIntVector4, FShown> Shown;
};
