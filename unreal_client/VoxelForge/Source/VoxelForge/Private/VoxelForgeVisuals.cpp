#include "VoxelForgeVisuals.h"

#include "Materials/MaterialInterface.h"
#include "ProceduralMeshComponent.h"
#include "VoxelForgeMeshPool.h"
#include "VoxelForgeSpace.h"
#include "VoxelForgeWorld.h"

namespace
{
/** Each is the index of a ground section. The matching ceiling section is the next one. */
constexpr int32 FirstSurfaceSection = 0;
constexpr int32 FirstSeamSection = 2;

template <typename Meshes>
int64 CountDrawnTriangles(const Meshes& Both)
{
	return (Both.ground.indexCount + Both.ceiling.indexCount) / 3;
}
} // namespace

int64 FVoxelForgeVisuals::CountTriangles(const VfTileGroup& Group)
{
	int64 Count = 0;
	for (uint32 Index = 0; Index < Group.tileCount; ++Index)
	{
		const VfTile& Tile = *Group.tiles[Index];
		Count += CountDrawnTriangles(Tile) + CountDrawnTriangles(*Tile.seams);
		Count += Tile.water != nullptr ? Tile.water->indexCount / 3 : 0;
		Count += Tile.instanceCount;
	}
	for (uint32 Index = 0; Index < Group.seamCount; ++Index)
	{
		Count += CountDrawnTriangles(*Group.seams[Index]);
	}
	for (uint32 Index = 0; Index < Group.pieceCount; ++Index)
	{
		Count += Group.pieces[Index]->mesh.indexCount / 3;
	}
	return Count;
}

void FVoxelForgeVisuals::Apply(const VfTileGroup& Group)
{
	for (uint32 Index = 0; Index < Group.removedCount; ++Index)
	{
		Hide(Group.removed[Index]);
		Water.Hide(Group.removed[Index]);
	}
	for (uint32 Index = 0; Index < Group.tileCount; ++Index)
	{
		Show(*Group.tiles[Index]);
		Water.Show(*Group.tiles[Index]);
	}
	for (uint32 Index = 0; Index < Group.seamCount; ++Index)
	{
		const VfSeams& Seams = *Group.seams[Index];
		if (UProceduralMeshComponent* Component = Shown.FindRef(FVoxelForgeSpace::ToKey(Seams.key)))
		{
			SetSections(*Component, FirstSeamSection, Seams);
		}
	}
}

void FVoxelForgeVisuals::Clear()
{
	for (const auto& Pair : Shown)
	{
		Pool.Release(Pair.Value);
	}
	Shown.Empty();
	Water.Clear();
}

void FVoxelForgeVisuals::Show(const VfTile& Tile)
{
	Hide(Tile.key);
	if (CountDrawnTriangles(Tile) == 0)
	{
		return;
	}
	UProceduralMeshComponent* Component =
	    Pool.Acquire(Actor, FVoxelForgeSpace::ToRelative(Tile.originVoxels));
	Component->SetVisibility(true);
	Component->SetCollisionProfileName(TEXT("NoCollision"));
	SetSections(*Component, FirstSurfaceSection, Tile);
	SetSections(*Component, FirstSeamSection, *Tile.seams);
	Component->RegisterComponent();
	Shown.Add(FVoxelForgeSpace::ToKey(Tile.key), Component);
}

void FVoxelForgeVisuals::Hide(const VfTileKey& Key)
{
	Pool.Release(Shown.FindRef(FVoxelForgeSpace::ToKey(Key)));
	Shown.Remove(FVoxelForgeSpace::ToKey(Key));
}

template <typename Meshes>
void FVoxelForgeVisuals::SetSections(UProceduralMeshComponent& Component, int32 First,
                                     const Meshes& Both) const
{
	UMaterialInterface* GroundMaterial = Actor.GroundMaterial ? Actor.GroundMaterial.Get() : Fallback;
	UMaterialInterface* CeilingMaterial =
	    Actor.CeilingMaterial ? Actor.CeilingMaterial.Get() : GroundMaterial;
	SetSection(Component, First, Both.ground, Both.groundWeights, GroundMaterial);
	SetSection(Component, First + 1, Both.ceiling, Both.ceilingWeights, CeilingMaterial);
}

void FVoxelForgeVisuals::SetSection(UProceduralMeshComponent& Component, int32 Section, const VfMesh& Mesh,
                                    const VfMaterialWeights* Weights, UMaterialInterface* Material) const
{
	if (Mesh.indexCount == 0)
	{
		Component.ClearMeshSection(Section);
		return;
	}
	Component.SetMaterial(Section, Material);
	if (Material == Fallback)
	{
		FVoxelForgeSpace::SetSection(Component, Section, Mesh, EVoxelForgeSectionUse::DrawUnlit);
	}
	else
	{
		FVoxelForgeSpace::SetSection(Component, Section, Mesh, EVoxelForgeSectionUse::Draw, Weights);
	}
}
