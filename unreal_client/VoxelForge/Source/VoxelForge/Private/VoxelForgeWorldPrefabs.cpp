// The actor's nodes that copy, upload and paste.
#include "VoxelForgeWorld.h"

#include "VoxelForgeSession.h"

namespace
{
/**
 * Rounds a face of a copy's box to 1/256 voxel. The box grows outward to whole voxels, so a
 * rounding error from a rotated actor would otherwise add a voxel to it.
 */
double SnapFace(double Voxels)
{
	return FMath::FloorToDouble(Voxels * 256.0 + 0.5) / 256.0;
}
} // namespace

int64 AVoxelForgeWorld::CopyTerrain(FVector Centre, FVector Extent)
{
	if (!RequireSession())
	{
		return 0;
	}
	const VfVec3 Middle = Session->Space.LocationToVoxels(Centre);
	const VfVec3 Half = Session->Space.ExtentToVoxels(Extent);
	const VfBox Box = {
	    {SnapFace(Middle.x - Half.x), SnapFace(Middle.y - Half.y), SnapFace(Middle.z - Half.z)},
	    {SnapFace(Middle.x + Half.x), SnapFace(Middle.y + Half.y), SnapFace(Middle.z + Half.z)}};
	uint64_t Number = 0;
	if (Succeeded(vfCopyTerrain(Session->Client, &Box, &Number)))
	{
		Session->Queries.Add(static_cast<int64>(Number), EVoxelForgeQuery::Copy);
	}
	return static_cast<int64>(Number);
}

FString AVoxelForgeWorld::UploadPrefab(const FVoxelForgePrefab& Prefab)
{
	VfRequestId RequestId = {};
	if (RequireSession())
	{
		Succeeded(vfUploadStamp(Session->Client, Prefab.Stamp.GetData(),
		                        static_cast<uint64_t>(Prefab.Stamp.Num()), nullptr, &RequestId));
	}
	return VoxelForge::FromUtf8(RequestId.text);
}

FVoxelForgeBrush AVoxelForgeWorld::MakePasteBrush(const FVoxelForgePrefab& Prefab, FVector Location,
                                                  FRotator Rotation)
{
	FVoxelForgeBrush Brush;
	Brush.Operation = EVoxelForgeOperation::Paste;
	Brush.Shape = EVoxelForgeShape::Box;
	Brush.Location = Location;
	Brush.Rotation = Rotation;
	Brush.Radius = 0.0;
	VfBrush Paste = {};
	Paste.structSize = sizeof(Paste);
	if (RequireSession() &&
	    Succeeded(vfMakePaste(Prefab.Stamp.GetData(), static_cast<uint64_t>(Prefab.Stamp.Num()), &Paste)))
	{
		Brush.Extent = FVector(Paste.b.x, Paste.b.y, Paste.b.z) * Session->Space.ToLength(1.0);
		Brush.Asset = static_cast<int64>(Paste.asset);
	}
	return Brush;
}
