#include "VoxelForgeMeshPool.h"

#include "GameFramework/Actor.h"
#include "ProceduralMeshComponent.h"

UProceduralMeshComponent* UVoxelForgeMeshPool::Acquire(AActor& Actor, const FVector& RelativeLocation)
{
	UProceduralMeshComponent* Component = nullptr;
	if (Idle.IsEmpty())
	{
		Component = NewObject<UProceduralMeshComponent>(&Actor, NAME_None, RF_Transient);
		// A character rides along with a movable floor, and this one moves when it is reused.
		Component->SetMobility(EComponentMobility::Stationary);
		Component->SetGenerateOverlapEvents(false);
		Component->SetupAttachment(Actor.GetRootComponent());
		Components.Add(Component);
	}
	else
	{
		Component = Idle.Pop();
	}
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
		Components.Remove(Component);
		Component->DestroyComponent();
		return;
	}
	if (Component->IsRegistered())
	{
		Component->UnregisterComponent();
	}
	Component->ClearAllMeshSections();
	Idle.Add(Component);
}

void UVoxelForgeMeshPool::DestroyAll()
{
	for (UProceduralMeshComponent* Component : Components)
	{
		// The collector clears the pointer to one that somebody else destroyed.
		if (Component != nullptr)
		{
			Component->DestroyComponent();
		}
	}
	Components.Empty();
	Idle.Empty();
}
