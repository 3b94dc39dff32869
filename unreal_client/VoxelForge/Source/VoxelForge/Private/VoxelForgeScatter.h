#pragma once

#include "CoreMinimal.h"
#include "VoxelForgeModule.h"
#include "VoxelForgeTypes.h"

class AVoxelForgeWorld;
class FVoxelForgeSpace;
class UInstancedStaticMeshComponent;
class UMaterialInterface;
class UStaticMesh;
class UVoxelForgeMeshPool;

/** The tiles' instances. Those that are drawn have a component for each tile and layer. */
class FVoxelForgeScatter
{
public:
	/** All four outlive it. */
	FVoxelForgeScatter(AVoxelForgeWorld& InActor, UVoxelForgeMeshPool& InPool,
	                   const FVoxelForgeSpace& InSpace, UMaterialInterface* InFallback)
	    : Actor(InActor), Pool(InPool), Space(InSpace), Fallback(InFallback)
	{
	}

	/** Sets the layers for later tiles. Without `bDraws`, instances are tracked but not drawn. */
	void TakeLayers(const VfWorld& World, bool bDraws);
	void Apply(const VfTileGroup& Group);
	void Clear();

	/** Those of level-0 tiles whose anchors are within a radius, nearest first. */
	TArray<FVoxelForgeInstance> FindNear(const FVector& Location, double Radius) const;
	TArray<FVoxelForgeInstance> ConvertRemoved(const VfTileGroup& Group) const;

private:
	struct FLayer
	{
		FString Name;
		/** Null if nothing is drawn. */
		UStaticMesh* SimpleMesh = nullptr;
	};

	struct FShown
	{
		uint64_t Hash = 0;
		/** Only for a level-0 tile. */
		TArray<VfInstance> Instances;
		TArray<UInstancedStaticMeshComponent*> Components;
	};

	void Show(const VfTile& Tile);
	void Hide(const VfTileKey& Key);
	void DestroyComponents(const FShown& Tile);
	/** Null for a layer that is not drawn. */
	UStaticMesh* MeshOf(int32 Layer) const;
	FVoxelForgeInstance Convert(const VfInstance& Instance) const;

	AVoxelForgeWorld& Actor;
	UVoxelForgeMeshPool& Pool;
	const FVoxelForgeSpace& Space;
	UMaterialInterface* Fallback;
	TArray<FLayer> Layers;
	/** By x, y, z and level. Tiles with no instances are left out. */
	TMap<FIntVector4, FShown> Shown;
};
