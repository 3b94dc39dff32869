#include "VoxelForgeSpace.h"

#include "ProceduralMeshComponent.h"

namespace
{
template <typename Real>
FVector MirrorToUnreal(Real X, Real Y, Real Z)
{
	return FVector(X, -Y, Z);
}

VfVec3 MirrorToLibrary(const FVector& Vector)
{
	return {Vector.X, -Vector.Y, Vector.Z};
}

/** The mesh is mirrored as well as the world, so its Y axis is the opposite of the library's. */
FVector AxisOf(const VfInstance& Instance, int32 Axis)
{
	const int32 First = 3 * Axis;
	const FVector Mirrored =
	    MirrorToUnreal(Instance.basis[First], Instance.basis[First + 1], Instance.basis[First + 2]);
	return Mirrored * (Axis == 1 ? -1.0 : 1.0);
}
} // namespace

bool FVoxelForgeSpace::Supports(const FTransform& Transform)
{
	const FVector Scale = Transform.GetScale3D();
	return Scale.X > 0.0 && Scale.IsUniform();
}

VfVec3 FVoxelForgeSpace::LocationToVoxels(const FVector& Location) const
{
	return MirrorToLibrary(Placement.InverseTransformPosition(Location) / VF_CENTIMETRES_PER_VOXEL);
}

VfVec3 FVoxelForgeSpace::DirectionToVoxels(const FVector& Direction) const
{
	return MirrorToLibrary(Placement.InverseTransformVectorNoScale(Direction));
}

VfVec3 FVoxelForgeSpace::ExtentToVoxels(const FVector& Extent) const
{
	return {LengthToVoxels(Extent.X), LengthToVoxels(Extent.Y), LengthToVoxels(Extent.Z)};
}

double FVoxelForgeSpace::LengthToVoxels(double Length) const
{
	return Length / ToLength(1.0);
}

VfVec3 FVoxelForgeSpace::RotationToDegrees(const FRotator& Rotation) const
{
	const VfVec3 X = DirectionToVoxels(Rotation.RotateVector(ToDirection({1.0, 0.0, 0.0})));
	const VfVec3 Y = DirectionToVoxels(Rotation.RotateVector(ToDirection({0.0, 1.0, 0.0})));
	// Where X points straight up or down, the yaw is taken as 0 and the roll gives the whole turn.
	const double Level = FMath::Sqrt(X.x * X.x + X.y * X.y);
	const double Yaw = Level < 1e-6 ? 0.0 : FMath::Atan2(X.y, X.x);
	const double Pitch = FMath::Atan2(-X.z, Level);
	const double Across = Y.y * FMath::Cos(Yaw) - Y.x * FMath::Sin(Yaw);
	const double Along = Y.x * FMath::Cos(Yaw) + Y.y * FMath::Sin(Yaw);
	const double Roll = FMath::Atan2(Along * FMath::Sin(Pitch) + Y.z * FMath::Cos(Pitch), Across);
	return {FMath::RadiansToDegrees(Yaw), FMath::RadiansToDegrees(Pitch), FMath::RadiansToDegrees(Roll)};
}

VfBox FVoxelForgeSpace::BoxAround(const FVector& Location, double Radius) const
{
	const VfVec3 Centre = LocationToVoxels(Location);
	const double Reach = LengthToVoxels(Radius);
	return {{Centre.x - Reach, Centre.y - Reach, Centre.z - Reach},
	        {Centre.x + Reach, Centre.y + Reach, Centre.z + Reach}};
}

FVector FVoxelForgeSpace::ToLocation(const VfVec3& Voxels) const
{
	return Placement.TransformPosition(ToRelative(Voxels));
}

FVector FVoxelForgeSpace::ToDirection(const VfVec3& Direction) const
{
	return Placement.TransformVectorNoScale(MirrorToUnreal(Direction.x, Direction.y, Direction.z));
}

double FVoxelForgeSpace::ToLength(double Voxels) const
{
	return Voxels * VF_CENTIMETRES_PER_VOXEL * Placement.GetScale3D().X;
}

FBox FVoxelForgeSpace::ToBounds(const VfBox& Box) const
{
	FBox Bounds(ForceInit);
	Bounds += ToRelative(Box.low);
	Bounds += ToRelative(Box.high);
	return Bounds.TransformBy(Placement);
}

FBox FVoxelForgeSpace::TileBounds(const FIntVector& Tile) const
{
	constexpr double Span = VF_TILE_VOXELS;
	const VfVec3 Low = {Tile.X * Span, Tile.Y * Span, Tile.Z * Span};
	return ToBounds({Low, {Low.x + Span, Low.y + Span, Low.z + Span}});
}

FTransform FVoxelForgeSpace::ToTransform(const VfInstance& Instance) const
{
	return FTransform(Placement.TransformVector(AxisOf(Instance, 0)),
	                  Placement.TransformVector(AxisOf(Instance, 1)),
	                  Placement.TransformVector(AxisOf(Instance, 2)), ToLocation(Instance.position));
}

FVector FVoxelForgeSpace::ToRelative(const VfVec3& Voxels)
{
	return MirrorToUnreal(Voxels.x, Voxels.y, Voxels.z) * VF_CENTIMETRES_PER_VOXEL;
}

FTransform FVoxelForgeSpace::ToRelativeTransform(const VfInstance& Instance, const FVector& Origin)
{
	return FTransform(AxisOf(Instance, 0), AxisOf(Instance, 1), AxisOf(Instance, 2),
	                  ToRelative(Instance.position) - Origin);
}

TArray<FVector> FVoxelForgeSpace::ToRelativePositions(const VfMesh& Mesh)
{
	TArray<FVector> Positions;
	Positions.Reserve(static_cast<int32>(Mesh.vertexCount));
	for (uint32 Index = 0; Index < Mesh.vertexCount; ++Index)
	{
		const float* Position = Mesh.vertices[Index].position;
		Positions.Add(MirrorToUnreal(Position[0], Position[1], Position[2]));
	}
	return Positions;
}

FColor FVoxelForgeSpace::ToVertexColor(const VfVertex& Vertex, double Brightness)
{
	const FLinearColor Linear(FColor(Vertex.color[0], Vertex.color[1], Vertex.color[2]));
	FColor Color = (Linear * static_cast<float>(Brightness)).ToFColor(false);
	Color.A = Vertex.material;
	return Color;
}

void FVoxelForgeSpace::SetSection(UProceduralMeshComponent& Component, int32 Section, const VfMesh& Mesh,
                                  EVoxelForgeSectionUse Use, const VfMaterialWeights* Weights)
{
	const int32 VertexCount = static_cast<int32>(Mesh.vertexCount);
	const bool bCollide = Use == EVoxelForgeSectionUse::Collide;
	const TArray<FVector> Positions = ToRelativePositions(Mesh);

	const int32 DrawnCount = bCollide ? 0 : VertexCount;
	TArray<FVector> Normals;
	TArray<FVector2D> Uvs;
	TArray<FVector2D> FirstIds;
	TArray<FVector2D> LastIds;
	TArray<FColor> Colors;
	TArray<FProcMeshTangent> Tangents;
	Normals.Reserve(DrawnCount);
	Uvs.Reserve(DrawnCount);
	FirstIds.Reserve(Weights != nullptr ? DrawnCount : 0);
	LastIds.Reserve(Weights != nullptr ? DrawnCount : 0);
	Colors.Reserve(DrawnCount);
	Tangents.Reserve(DrawnCount);
	const FVector Light(0.48, 0.36, 0.8);
	for (int32 Index = 0; Index < DrawnCount; ++Index)
	{
		const VfVertex& Vertex = Mesh.vertices[Index];
		const FVector Normal = MirrorToUnreal(Vertex.normal[0], Vertex.normal[1], Vertex.normal[2]);
		const FVector AlongX = FVector(1.0, 0.0, 0.0) - Normal * Normal.X;
		const double Shading = 0.6 + 0.4 * FVector::DotProduct(Normal, Light);
		Normals.Add(Normal);
		// The engine keeps UVs as half floats, which are too coarse for metres from the world's origin.
		Uvs.Add(FVector2D(Positions[Index].X / 100.0, Positions[Index].Y / 100.0));
		if (Weights != nullptr)
		{
			const VfMaterialWeights& Blend = Weights[Index];
			FirstIds.Add(FVector2D(Blend.materials[0], Blend.materials[1]));
			LastIds.Add(FVector2D(Blend.materials[2], Blend.materials[3]));
			Colors.Add(FColor(Blend.weights[0], Blend.weights[1], Blend.weights[2], Blend.weights[3]));
		}
		else
		{
			Colors.Add(ToVertexColor(Vertex, Use == EVoxelForgeSectionUse::DrawUnlit ? Shading : 1.0));
		}
		Tangents.Add(FProcMeshTangent(AlongX.GetSafeNormal(UE_SMALL_NUMBER, FVector::UpVector), false));
	}

	const TArray<int32> Triangles(reinterpret_cast<const int32*>(Mesh.indices),
	                              static_cast<int32>(Mesh.indexCount));
	Component.CreateMeshSection(Section, Positions, Triangles, Normals, Uvs, FirstIds, LastIds,
	                            TArray<FVector2D>(), Colors, Tangents, bCollide);
}

void FVoxelForgeSpace::SetWaterSection(UProceduralMeshComponent& Component, int32 Section,
                                       const VfWater& Water)
{
	const FColor LinearBlue(6, 42, 78);
	TArray<FVector> Positions;
	TArray<FVector> Normals;
	TArray<FVector2D> Uvs;
	TArray<FVector2D> Flows;
	TArray<FColor> Colors;
	TArray<FProcMeshTangent> Tangents;
	for (uint32 Index = 0; Index < Water.vertexCount; ++Index)
	{
		const VfWaterVertex& Vertex = Water.vertices[Index];
		const FVector Position = MirrorToUnreal(Vertex.position[0], Vertex.position[1], Vertex.position[2]);
		Positions.Add(Position);
		Normals.Add(FVector::UpVector);
		Uvs.Add(FVector2D(Position.X / 100.0, Position.Y / 100.0));
		Flows.Add(FVector2D(Vertex.flow[0], -Vertex.flow[1]));
		Colors.Add(LinearBlue);
		Tangents.Add(FProcMeshTangent(FVector(1.0, 0.0, 0.0), false));
	}
	const TArray<int32> Triangles(reinterpret_cast<const int32*>(Water.indices),
	                              static_cast<int32>(Water.indexCount));
	Component.CreateMeshSection(Section, Positions, Triangles, Normals, Uvs, Flows, TArray<FVector2D>(),
	                            TArray<FVector2D>(), Colors, Tangents, false);
}
