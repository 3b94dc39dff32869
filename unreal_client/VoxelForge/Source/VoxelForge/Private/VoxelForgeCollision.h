#pragma once

#include "CoreMinimal.h"
#include "VoxelForgeModule.h"

class AVoxelForgeWorld;
class UBodySetup;
class UProceduralMeshComponent;
class UVoxelForgeMeshPool;

/** An event of the library, told once the collision of all the groups before it is in place. */
struct FVoxelForgeNotice
{
	VfEventKind Kind = VF_EVENT_NONE;
	/** The number of the wait, of the view, or of a group's batch of loose pieces. */
	uint64 Number = 0;
	uint64 Sequence = 0;
	/** For a group: the level-0 tiles whose triangles changed. */
	TArray<FIntVector> Tiles;
};

/**
 * The collision of the level-0 tiles, in hidden components.
 *
 * Cooks finish in any order, and a tile from after an edit does not fit its neighbour from before. So
 * a group cooks in spare components, and replaces the old ones in one step, after the groups before it.
 */
class FVoxelForgeCollision
{
public:
	/**
	 * The engine does not report a failed cook, so a cook that takes this long is redone on the
	 * game thread.
	 */
	static constexpr float CookTimeoutSeconds = 5.0f;
	static constexpr int32 MaxCookingTiles = 128;

	/** Both outlive it. */
	FVoxelForgeCollision(AVoxelForgeWorld& InActor, UVoxelForgeMeshPool& InPool)
	    : Actor(InActor), Pool(InPool)
	{
	}

	/** What `Queue` would upload. */
	static int64 CountTriangles(const VfTileGroup& Group);
	/** While this is true, further groups should wait. */
	bool IsBacklogged() const { return CookingCount >= MaxCookingTiles; }

	void Queue(const VfTileGroup& Group);
	void QueueNotice(VfEventKind Kind, uint64 Number, uint64 Sequence);
	void PassTime(float DeltaSeconds);
	/** Takes the oldest step, unless it is still cooking or there is none. */
	bool CommitNext(FVoxelForgeNotice& OutNotice);
	void Clear();

	/** Whether every level-0 tile that meets the box is in place. */
	bool Covers(const VfBox& Voxels) const;

private:
	struct FChange
	{
		FIntVector Tile = FIntVector(0, 0, 0);
		bool bRemove = false;
		/** Null for a tile with no surface. */
		UProceduralMeshComponent* Component = nullptr;
		/** The component's body setup from before the cook. Only ever compared. */
		const UBodySetup* StaleBody = nullptr;
	};

	struct FStep
	{
		FVoxelForgeNotice Notice;
		TArray<FChange> Changes;
	};

	FChange StartCook(const VfTile& Tile);
	bool FinishCook(const FChange& Change) const;

	AVoxelForgeWorld& Actor;
	UVoxelForgeMeshPool& Pool;
	/** Holds null for a tile with no surface. */
	TMap<FIntVector, UProceduralMeshComponent*> InPlace;
	TArray<FStep> Steps;
	int32 CookingCount = 0;
	/** How long the oldest step has been at the front of the queue. */
	float WaitedSeconds = 0.0f;
};
