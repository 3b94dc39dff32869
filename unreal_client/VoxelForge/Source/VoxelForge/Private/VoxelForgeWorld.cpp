// The actor's life: connecting, and what it does in each frame.
#include "VoxelForgeWorld.h"

#include "Components/BoxComponent.h"
#include "Engine/World.h"
#include "GameFramework/MovementComponent.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/PlayerController.h"
#include "Materials/MaterialInterface.h"
#include "Misc/EngineVersionComparison.h"
#include "UObject/ConstructorHelpers.h"
#include "VoxelForgeMeshPool.h"
#include "VoxelForgeOptions.h"
#include "VoxelForgeSession.h"
#include "VoxelForgeViewers.h"

AVoxelForgeWorld::AVoxelForgeWorld()
{
	PrimaryActorTick.bCanEverTick = true;
#if WITH_EDITORONLY_DATA
	// World Partition would unload the whole terrain once the player is far from its origin.
	bIsSpatiallyLoaded = false;
#endif

	// Only a primitive component can be a character's base. This one does not collide, so a
	// character looks for its floor in every frame, and falls when the ground under it is dug away.
	UBoxComponent* Root = CreateDefaultSubobject<UBoxComponent>(TEXT("CharacterBase"));
	Root->SetCollisionProfileName(TEXT("NoCollision"));
	Root->SetMobility(EComponentMobility::Static);
	SetRootComponent(Root);

	// Naming it in the constructor also gets it into a packaged game.
	static ConstructorHelpers::FObjectFinder<UMaterialInterface> VertexColors(
	    TEXT("/Engine/EngineDebugMaterials/VertexColorMaterial.VertexColorMaterial"));
	FallbackMaterial = VertexColors.Object;
}

void AVoxelForgeWorld::BeginPlay()
{
	// A level that is hidden and shown again begins play again, with the same actor.
	bAutoConnectSpent = Session.IsValid();
	// A Blueprint's BeginPlay runs in here, so it may still change the settings.
	Super::BeginPlay();
	AutoConnect();
	UpdateHolds();
}

void AVoxelForgeWorld::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Super::EndPlay(EndPlayReason);
	Disconnect();
	VoxelForge::HoldOnly({}, HeldMovements);
}

void AVoxelForgeWorld::Tick(float DeltaSeconds)
{
	Super::Tick(DeltaSeconds);
	UpdateView();
	WarnOfTileBases();
	if (Session)
	{
		Session->Pieces.PassTime(DeltaSeconds);
	}
	TakeEvents();
	CommitCollision(DeltaSeconds);
	// A handler may have ended play.
	if (HasActorBegunPlay())
	{
		UpdateHolds();
	}
}

bool AVoxelForgeWorld::Connect()
{
	Disconnect();
	if (!VoxelForge::IsLibraryLoaded())
	{
		ReportError(TEXT("The plugin's library could not be loaded"));
		return false;
	}
	if (!FVoxelForgeSpace::Supports(GetActorTransform()))
	{
		ReportError(TEXT("The actor's scale must be positive, and the same along every axis"));
		return false;
	}

	const bool bDraws = !bCollisionOnly && GetNetMode() != NM_DedicatedServer;
	FString Error;
	VfClient* Client = VoxelForge::CreateClient(*this, Token, bDraws, Error);
	if (Client == nullptr)
	{
		ReportError(Error);
		return false;
	}

	MeshPool = NewObject<UVoxelForgeMeshPool>(this);
	Session =
	    MakePimpl<FVoxelForgeSession>(Client, GetActorTransform(), *this, *MeshPool, FallbackMaterial.Get());
	Session->bDraws = bDraws;
	Session->Source = bPlayOffline ? WorldFile : Address;
	return true;
}

void AVoxelForgeWorld::Disconnect()
{
	bAutoConnectSpent = true;
	if (Session)
	{
		Session.Reset();
		MeshPool->DestroyAll();
		MeshPool = nullptr;
	}
}

void AVoxelForgeWorld::SetToken(const FString& NewToken)
{
	if (!Session || Succeeded(vfSetToken(Session->Client, TCHAR_TO_UTF8(*NewToken))))
	{
		Token = NewToken;
	}
}

EVoxelForgeConnectionState AVoxelForgeWorld::GetConnectionState() const
{
	return Session ? Session->State : EVoxelForgeConnectionState::Disconnected;
}

bool AVoxelForgeWorld::IsInArea(FVector Location) const
{
	return !Session || Session->IsInArea(Session->Space.LocationToVoxels(Location));
}

UPrimitiveComponent* AVoxelForgeWorld::GetCharacterBase() const
{
	return IsFullNameStableForNetworking() ? Cast<UPrimitiveComponent>(GetRootComponent()) : nullptr;
}

void AVoxelForgeWorld::AutoConnect()
{
	if (bAutoConnect && !bAutoConnectSpent && GetWorld()->IsGameWorld())
	{
		Connect();
	}
}

bool AVoxelForgeWorld::RequireSession()
{
	AutoConnect();
	if (!Session)
	{
		ReportError(TEXT("Not connected: call Connect first"));
		return false;
	}
	return true;
}

bool AVoxelForgeWorld::Succeeded(int32 Status)
{
	if (Status != VF_OK)
	{
		ReportError(VoxelForge::FromUtf8(vfLastError()));
	}
	return Status == VF_OK;
}

void AVoxelForgeWorld::ReportError(const FString& Reason)
{
	UE_LOG(LogVoxelForge, Error, TEXT("%s"), *Reason);
	OnError.Broadcast(Reason);
}

void AVoxelForgeWorld::UpdateView()
{
	if (!Session)
	{
		return;
	}
	TArray<VfVec3> Viewpoints;
	for (const FVoxelForgeViewer& Viewer : VoxelForge::FindViewers(*this))
	{
		Viewpoints.Add(Session->Space.LocationToVoxels(Viewer.Location));
	}
	const int32 ViewerCount = Viewpoints.Num();
	for (const FVoxelForgeWait& Wait : Session->Waits)
	{
		// One viewpoint outside the area would have the whole view refused.
		if (Session->bHasJoined && Session->IsInArea(Wait.Centre))
		{
			Viewpoints.Add(Wait.Centre);
		}
	}
	if (Viewpoints.IsEmpty())
	{
		// With no viewpoint, as between a pawn's death and the next spawn, the last view stays.
		return;
	}

	// Waits past the limit get their turn as earlier ones end.
	VfView View = {};
	View.structSize = sizeof(View);
	View.viewpointCount = static_cast<uint32>(FMath::Min(Viewpoints.Num(), VF_MAX_VIEWPOINTS));
	View.viewpointsVoxels = Viewpoints.GetData();
	View.lodCount = static_cast<uint32>(Session->bDraws ? LodCount : 1);
	View.radius = static_cast<uint32>(ViewRadiusTiles);
	uint64_t ViewNumber = 0;
	FString Error;
	if (vfSetView(Session->Client, &View, &ViewNumber) != VF_OK)
	{
		Error = VoxelForge::FromUtf8(vfLastError());
	}
	else
	{
		Session->ViewNumber = ViewNumber;
	}
	if (ViewerCount > VF_MAX_VIEWPOINTS)
	{
		Error = FString::Printf(TEXT("Only the first %d viewers get terrain"), VF_MAX_VIEWPOINTS);
	}

	const bool bIsNewError = !Error.IsEmpty() && Error != Session->ViewError;
	Session->ViewError = Error;
	if (bIsNewError)
	{
		ReportError(Error);
	}
}

void AVoxelForgeWorld::TakeEvents()
{
	int64 SpentTriangles = 0;
	while (Session)
	{
		VfEvent& Next = Session->Next;
		if (Next.kind == VF_EVENT_NONE &&
		    (vfPoll(Session->Client, 0, &Next) != VF_OK || Next.kind == VF_EVENT_NONE))
		{
			return;
		}
		if (Next.kind == VF_EVENT_TILE_GROUP)
		{
			const VfTileGroup& Group = *Next.as.tileGroup;
			const int64 Triangles = FVoxelForgeCollision::CountTriangles(Group) +
			                        (Session->bDraws ? FVoxelForgeVisuals::CountTriangles(Group) : 0);
			const bool bFits = SpentTriangles == 0 || SpentTriangles + Triangles <= UploadBudgetTriangles;
			if (!bFits || Session->Collision.IsBacklogged())
			{
				return;
			}
			SpentTriangles += Triangles;
		}

		// A handler may destroy the session, so the event is moved out of the session first.
		const VfEvent Event = Next;
		Next = {};
		HandleEvent(Event);
		vfReleaseEvent(Event.handle);
	}
}

void AVoxelForgeWorld::UpdateHolds()
{
	// More than a pawn's size plus what it falls in a slow frame.
	constexpr double HoldRadiusVoxels = 16.0;
	TArray<AActor*> Unsupported;
	for (const FVoxelForgeViewer& Viewer : VoxelForge::FindViewers(*this))
	{
		const bool bReady =
		    Session && IsCollisionReady(Viewer.Location, Session->Space.ToLength(HoldRadiusVoxels));
		if (Viewer.ActorToHold != nullptr && !bReady)
		{
			Unsupported.Add(Viewer.ActorToHold);
		}
	}
	VoxelForge::HoldOnly(Unsupported, HeldMovements);
}

void AVoxelForgeWorld::WarnOfTileBases()
{
#if UE_VERSION_OLDER_THAN(5, 8, 0)
	if (!Session || Session->bWarnedOfTileBase || GetNetMode() == NM_Standalone)
	{
		return;
	}
	for (FConstPlayerControllerIterator It = GetWorld()->GetPlayerControllerIterator(); It; ++It)
	{
		const APawn* Pawn = It->Get() != nullptr ? It->Get()->GetPawn() : nullptr;
		const UPrimitiveComponent* Base = Pawn != nullptr ? Pawn->GetMovementBase() : nullptr;
		if (Base != nullptr && Base->GetOwner() == this && Base != GetRootComponent())
		{
			UE_LOG(LogVoxelForge, Warning,
			       TEXT("A player is based on a tile, so others will see it stutter. Derive its class from "
			            "VoxelForgeCharacter"));
			Session->bWarnedOfTileBase = true;
			return;
		}
	}
#endif
}
