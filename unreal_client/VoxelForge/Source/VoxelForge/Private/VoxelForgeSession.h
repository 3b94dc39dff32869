#pragma once

#include "CoreMinimal.h"
#include "VoxelForgeCollision.h"
#include "VoxelForgeModule.h"
#include "VoxelForgePieces.h"
#include "VoxelForgeScatter.h"
#include "VoxelForgeSpace.h"
#include "VoxelForgeTypes.h"
#include "VoxelForgeVisuals.h"

/** A call of WaitForCollision that is not over. */
struct FVoxelForgeWait
{
	int64 Id = 0;
	/** The library's number for the wait. After a reset the wait gets a new one. */
	uint64_t Number = 0;
	VfVec3 Centre = {};
	VfBox Box = {};
};

/** Which event a query's answer goes to. */
enum class EVoxelForgeQuery
{
	Ray,
	Spawns,
	Points,
	Preview,
	Copy,
	Path
};

/** What lasts from Connect to Disconnect. Destroying it touches no UObject. */
struct FVoxelForgeSession
{
	/** It owns the client. The rest outlive it. */
	FVoxelForgeSession(VfClient* InClient, const FTransform& Placement, AVoxelForgeWorld& Actor,
	                   UVoxelForgeMeshPool& Pool, UMaterialInterface* Fallback)
	    : Client(InClient), Space(Placement), Visuals(Actor, Pool, Fallback), Collision(Actor, Pool),
	      Scatter(Actor, Pool, Space, Fallback), Pieces(Actor, Pool, Fallback)
	{
	}
	FVoxelForgeSession(const FVoxelForgeSession&) = delete;
	FVoxelForgeSession& operator=(const FVoxelForgeSession&) = delete;

	~FVoxelForgeSession()
	{
		if (Next.handle != nullptr)
		{
			vfReleaseEvent(Next.handle);
		}
		vfDestroyClient(Client);
	}

	void TakeAccess(const VfAccess& Access)
	{
		bHasArea = Access.area != nullptr;
		Area = bHasArea ? *Access.area : VfBox{};
	}

	bool IsInArea(const VfVec3& Point) const
	{
		return !bHasArea || (Area.low.x <= Point.x && Point.x <= Area.high.x && Area.low.y <= Point.y &&
		                     Point.y <= Area.high.y && Area.low.z <= Point.z && Point.z <= Area.high.z);
	}

	VfClient* const Client;
	const FVoxelForgeSpace Space;
	FVoxelForgeVisuals Visuals;
	FVoxelForgeCollision Collision;
	FVoxelForgeScatter Scatter;
	FVoxelForgePieces Pieces;
	bool bDraws = true;
	bool bHasJoined = false;
	/** The address or the world file, for the log. */
	FString Source;

	EVoxelForgeConnectionState State = EVoxelForgeConnectionState::Connecting;
	/** A group that did not fit in the last frame. */
	VfEvent Next = {};
	uint64_t ViewNumber = 0;
	/**
	 * The last error in setting the view, so that one which recurs every frame is reported once.
	 */
	FString ViewError;
	TArray<FVoxelForgeWait> Waits;
	/** The pending ones, by id. */
	TMap<int64, EVoxelForgeQuery> Queries;
	/**
	 * The watches that are not over. The library may still have an event queued for a watch that
	 * has ended.
	 */
	TSet<int64> PathWatches;
	/** The area to which the token is limited, if any. */
	bool bHasArea = false;
	VfBox Area = {};
	bool bWarnedOfTileBase = false;
};
