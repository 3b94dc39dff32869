#include "VoxelForgeCollision.h"

#include "Materials/MaterialInterface.h"
#include "ProceduralMeshComponent.h"
#include "VoxelForgeMeshPool.h"
#include "VoxelForgeSpace.h"
#include "VoxelForgeWorld.h"

namespace
{
/**
 * The level-0 tiles along one axis that meet a half-open range. An empty range gives the tile that
 * holds its start.
 */
struct FVoxelForgeTileRange
{
	FVoxelForgeTileRange(double LowVoxels, double HighVoxels)
	    : First(FMath::FloorToInt32(LowVoxels / VF_TILE_VOXELS)),
	      Last(FMath::Max(First, FMath::CeilToInt32(HighVoxels / VF_TILE_VOXELS) - 1))
	{
	}

	int32 First;
	int32 Last;
};

/** False for NaN too. */
bool IsInsideVoxelWorld(const VfVec3& Voxels)
{
	constexpr double Limit = VF_COORDINATE_LIMIT_VOXELS;
	return FMath::Abs(Voxels.x) <= Limit && FMath::Abs(Voxels.y) <= Limit && FMath::Abs(Voxels.z) <= Limit;
}
} // namespace

int64 FVoxelForgeCollision::CountTriangles(const VfTileGroup& Group)
{
	int64 Count = 0;
	for (uint32 Index = 0; Index < Group.tileCount; ++Index)
	{
		const VfTile& Tile = *Group.tiles[Index];
		Count += Tile.key.lod == 0 ? Tile.collision.indexCount / 3 : 0;
	}
	return Count;
}

void FVoxelForgeCollision::Queue(const VfTileGroup& Group)
{
	FStep Step;
	Step.Notice.Kind = VF_EVENT_TILE_GROUP;
	Step.Notice.Sequence = Group.sequence;
	for (uint32 Index = 0; Index < Group.tileCount; ++Index)
	{
		if (Group.tiles[Index]->key.lod == 0)
		{
			Step.Changes.Add(StartCook(*Group.tiles[Index]));
		}
	}
	for (uint32 Index = 0; Index < Group.removedCount; ++Index)
	{
		const VfTileKey& Key = Group.removed[Index];
		if (Key.lod == 0)
		{
			FChange Change;
			Change.Tile = FIntVector(Key.x, Key.y, Key.z);
			Change.bRemove = true;
			Step.Changes.Add(Change);
		}
	}
	if (!Step.Changes.IsEmpty())
	{
		Steps.Add(MoveTemp(Step));
	}
}

void FVoxelForgeCollision::QueueNotice(VfEventKind Kind, uint64 Number, uint64 Sequence)
{
	FStep Step;
	Step.Notice.Kind = Kind;
	Step.Notice.Number = Number;
	Step.Notice.Sequence = Sequence;
	Steps.Add(MoveTemp(Step));
}

void FVoxelForgeCollision::PassTime(float DeltaSeconds)
{
	WaitedSeconds = Steps.IsEmpty() ? 0.0f : WaitedSeconds + DeltaSeconds;
}

bool FVoxelForgeCollision::CommitNext(FVoxelForgeNotice& OutNotice)
{
	if (Steps.IsEmpty())
	{
		return false;
	}
	FStep& Step = Steps[0];
	for (const FChange& Change : Step.Changes)
	{
		if (!FinishCook(Change))
		{
			return false;
		}
	}

	OutNotice = Step.Notice;
	for (const FChange& Change : Step.Changes)
	{
		UProceduralMeshComponent* Old = InPlace.FindRef(Change.Tile);
		if (Change.Component != nullptr)
		{
			Change.Component->RegisterComponent();
			--CookingCount;
		}
		if (Change.Component != nullptr || Old != nullptr)
		{
			OutNotice.Tiles.Add(Change.Tile);
		}
		Pool.Release(Old);
		if (Change.bRemove)
		{
			InPlace.Remove(Change.Tile);
		}
		else
		{
			InPlace.Add(Change.Tile, Change.Component);
		}
	}
	Steps.RemoveAt(0);
	WaitedSeconds = 0.0f;
	return true;
}

void FVoxelForgeCollision::Clear()
{
	for (const auto& Pair : InPlace)
	{
		Pool.Release(Pair.Value);
	}
	for (const FStep& Step : Steps)
	{
		for (const FChange& Change : Step.Changes)
		{
			Pool.Release(Change.Component);
		}
	}
	InPlace.Empty();
	Steps.Empty();
	CookingCount = 0;
	WaitedSeconds = 0.0f;
}

bool FVoxelForgeCollision::Covers(const VfBox& Voxels) const
{
	if (!IsInsideVoxelWorld(Voxels.low) || !IsInsideVoxelWorld(Voxels.high))
	{
		return false;
	}
	const FVoxelForgeTileRange Xs(Voxels.low.x, Voxels.high.x);
	const FVoxelForgeTileRange Ys(Voxels.low.y, Voxels.high.y);
	const FVoxelForgeTileRange Zs(Voxels.low.z, Voxels.high.z);
	for (int32 Z = Zs.First; Z <= Zs.Last; ++Z)
	{
		for (int32 Y = Ys.First; Y <= Ys.Last; ++Y)
		{
			for (int32 X = Xs.First; X <= Xs.Last; ++X)
			{
				if (!InPlace.Contains(FIntVector(X, Y, Z)))
				{
					return false;
				}
			}
		}
	}
	return true;
}

FVoxelForgeCollision::FChange FVoxelForgeCollision::StartCook(const VfTile& Tile)
{
	FChange Change;
	Change.Tile = FIntVector(Tile.key.x, Tile.key.y, Tile.key.z);
	if (Tile.collision.indexCount == 0)
	{
		return Change;
	}
	Change.Component = Pool.Acquire(Actor, FVoxelForgeSpace::ToRelative(Tile.originVoxels));
	Change.Component->SetVisibility(false);
	Change.Component->SetCollisionProfileName(Actor.CollisionProfile);
	// For its physical material.
	Change.Component->SetMaterial(0, Actor.GroundMaterial);
	Change.StaleBody = Change.Component->GetBodySetup();
	FVoxelForgeSpace::SetSection(*Change.Component, 0, Tile.collision, EVoxelForgeSectionUse::Collide);
	++CookingCount;
	return Change;
}

bool FVoxelForgeCollision::FinishCook(const FChange& Change) const
{
	UProceduralMeshComponent* Component = Change.Component;
	// Each asynchronous cook fills a new body setup, which the component adopts only on success.
	if (Component == nullptr || Component->GetBodySetup() != Change.StaleBody)
	{
		return true;
	}
	if (WaitedSeconds < CookTimeoutSeconds)
	{
		return false;
	}
	UE_LOG(LogVoxelForge, Warning,
	       TEXT("A tile's collision did not cook in time, so it is cooked on the game thread"));
	const FProcMeshSection Section = *Component->GetProcMeshSection(0);
	Component->bUseAsyncCooking = false;
	Component->SetProcMeshSection(0, Section);
	return true;
}
