#include "VoxelForgeMeshPool.h"

#include "Engine/StaticMesh.h"
#include "MeshDescription.h"
#include "ProceduralMeshComponent.h"
#include "ProceduralMeshConversion.h"
#include "VoxelForgeSpace.h"

UProceduralMeshComponent* UVoxelForgeMeshPool::Acquire(AActor& Actor, const FVector& RelativeLocation)
{
	// The component is Stationary because a character rides along with a Movable floor, and this
	// component is moved when it is reused.
	UProceduralMeshComponent* Component =
	    Idle.IsEmpty()
	        ? Create<UProceduralMeshComponent>(Actor, RelativeLocation, EComponentMobility::Stationary)
	        : Idle.Pop();
	Component->bUseAsyncCooking = true;
	Component->SetCastShadow(true);
	Component->SetRelativeLocation(RelativeLocation);
	return Component;
}

void UVoxelForgeMeshPool::Release(UProceduralMeshComponent* Component)
{
	if (Component == nullptr)
	{
		return;
	}
	if (Idle.Num() >= MaxIdle)
	{
		Destroy(Component);
		return;
	}
	if (Component->IsRegistered())
	{
		Component->UnregisterComponent();
	}
	Component->ClearAllMeshSections();
	Idle.Add(Component);
}

void UVoxelForgeMeshPool::Destroy(UPrimitiveComponent* Component)
{
	Components.Remove(Component);
	Component->DestroyComponent();
}

UStaticMesh* UVoxelForgeMeshPool::MakeStaticMesh(AActor& Actor, const VfMesh& Mesh,
                                                 UMaterialInterface* Material)
{
	UProceduralMeshComponent* Source = Acquire(Actor, FVector::ZeroVector);
	Source->SetMaterial(0, Material);
	FVoxelForgeSpace::SetSection(*Source, 0, Mesh, EVoxelForgeSectionUse::DrawUnlit);
	const FMeshDescription Description = BuildMeshDescription(Source);
	Release(Source);

	UStaticMesh* Made = NewObject<UStaticMesh>(this, NAME_None, RF_Transient);
	Made->AddMaterial(Material);
	UStaticMesh::FBuildMeshDescriptionsParams Parameters;
	// Only this kind of build exists outside the editor.
	Parameters.bFastBuild = true;
	Parameters.bMarkPackageDirty = false;
	Made->BuildFromMeshDescriptions({&Description}, Parameters);
	StaticMeshes.Add(Made);
	return Made;
}

void UVoxelForgeMeshPool::ForgetStaticMeshes()
{
	StaticMeshes.Empty();
}

void UVoxelForgeMeshPool::DestroyAll()
{
	for (UPrimitiveComponent* Component : Components)
	{
		// The garbage collector clears the pointer to a component that other code has destroyed.
		if (Component != nullptr)
		{
			Component->DestroyComponent();
		}
	}
	Components.Empty();
	Idle.Empty();
}

void UVoxelForgeMeshPool::Adopt(UPrimitiveComponent& Component, AActor& Actor,
                                const FVector& RelativeLocation, EComponentMobility::Type Mobility)
{
	Component.SetMobility(Mobility);
	Component.SetGenerateOverlapEvents(false);
	Component.SetupAttachment(Actor.GetRootComponent());
	Component.SetRelativeLocation(RelativeLocation);
	Components.Add(&Component);
}
