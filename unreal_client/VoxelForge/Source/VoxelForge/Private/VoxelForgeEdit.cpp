#include "VoxelForgeEdit.h"

#include "VoxelForgeSpace.h"

namespace
{
/** Blueprint asks for a default with a negative value. NaN is left to be refused. */
bool IsGiven(double Value)
{
	return !(Value < 0.0);
}

VfShape ConvertShape(EVoxelForgeShape Shape)
{
	switch (Shape)
	{
	case EVoxelForgeShape::Sphere:
		break;
	case EVoxelForgeShape::Capsule:
		return VF_SHAPE_CAPSULE;
	case EVoxelForgeShape::Box:
		return VF_SHAPE_ROUNDED_BOX;
	case EVoxelForgeShape::Cylinder:
		return VF_SHAPE_CYLINDER;
	case EVoxelForgeShape::Cone:
		return VF_SHAPE_CONE;
	case EVoxelForgeShape::Wedge:
		return VF_SHAPE_WEDGE;
	}
	return VF_SHAPE_SPHERE;
}

VfOperation ConvertOperation(EVoxelForgeOperation Operation)
{
	switch (Operation)
	{
	case EVoxelForgeOperation::Carve:
		break;
	case EVoxelForgeOperation::AddRock:
		return VF_OPERATION_ADD_ROCK;
	case EVoxelForgeOperation::Paint:
		return VF_OPERATION_PAINT;
	case EVoxelForgeOperation::DensityOffset:
		return VF_OPERATION_DENSITY_OFFSET;
	case EVoxelForgeOperation::Flatten:
		return VF_OPERATION_FLATTEN;
	case EVoxelForgeOperation::Smooth:
		return VF_OPERATION_SMOOTH;
	case EVoxelForgeOperation::Erode:
		return VF_OPERATION_ERODE;
	case EVoxelForgeOperation::Paste:
		return VF_OPERATION_PASTE;
	case EVoxelForgeOperation::Heal:
		return VF_OPERATION_HEAL;
	case EVoxelForgeOperation::Harvest:
		return VF_OPERATION_HARVEST;
	case EVoxelForgeOperation::Plant:
		return VF_OPERATION_PLANT;
	}
	return VF_OPERATION_CARVE;
}

VfDirection ConvertDirection(EVoxelForgeDirection Direction)
{
	if (Direction == EVoxelForgeDirection::Both)
	{
		return VF_DIRECTION_BOTH;
	}
	return Direction == EVoxelForgeDirection::Down ? VF_DIRECTION_DOWN : VF_DIRECTION_UP;
}

/** The library ignores the fields that a brush's shape and operation do not use. */
VfBrush ConvertBrush(const FVoxelForgeBrush& Brush, const char* Layer, const FVoxelForgeSpace& Space)
{
	const bool bHasExtent = Brush.Shape == EVoxelForgeShape::Box || Brush.Shape == EVoxelForgeShape::Wedge;
	const bool bIsFullSmooth = Brush.Operation == EVoxelForgeOperation::Smooth && Brush.Strength == 0.0;
	VfBrush Converted = {};
	Converted.structSize = sizeof(Converted);
	Converted.shape = ConvertShape(Brush.Shape);
	Converted.operation = ConvertOperation(Brush.Operation);
	Converted.material = Brush.MaterialId;
	Converted.a = Space.LocationToVoxels(Brush.Location);
	Converted.b = bHasExtent ? Space.ExtentToVoxels(Brush.Extent) : Space.LocationToVoxels(Brush.End);
	Converted.radius = Space.LengthToVoxels(Brush.Radius);
	Converted.strength = bIsFullSmooth ? 1.0f : static_cast<float>(Brush.Strength);
	Converted.falloff = static_cast<float>(Space.LengthToVoxels(Brush.Falloff));
	Converted.rotation = Space.RotationToDegrees(Brush.Rotation);
	Converted.hasEndRadius = IsGiven(Brush.EndRadius);
	Converted.endRadius = IsGiven(Brush.EndRadius) ? Space.LengthToVoxels(Brush.EndRadius) : 0.0;
	Converted.roughness = Space.LengthToVoxels(Brush.Roughness);
	Converted.planePoint = Space.LocationToVoxels(Brush.PlanePoint);
	Converted.planeNormal = Space.DirectionToVoxels(Brush.PlaneNormal);
	Converted.direction = ConvertDirection(Brush.Direction);
	Converted.distance = Space.LengthToVoxels(Brush.Distance);
	Converted.asset = static_cast<uint64_t>(Brush.Asset);
	Converted.spare = Brush.Spare.GetData();
	Converted.spareCount = static_cast<uint32>(Brush.Spare.Num());
	Converted.substitute = Brush.Substitute.GetData();
	Converted.substituteCount = static_cast<uint32>(Brush.Substitute.Num());
	Converted.layer = Layer;
	Converted.scale = Brush.Scale;
	return Converted;
}

/** Rock that is added, pasted or healed may be meant to float, so those brushes do not count. */
bool IsDigging(const FVoxelForgeBrush& Brush)
{
	switch (Brush.Operation)
	{
	case EVoxelForgeOperation::Carve:
	case EVoxelForgeOperation::Smooth:
		return true;
	case EVoxelForgeOperation::Flatten:
		return Brush.Direction != EVoxelForgeDirection::Up;
	case EVoxelForgeOperation::Erode:
		return Brush.Distance > 0.0;
	case EVoxelForgeOperation::DensityOffset:
		return Brush.Strength < 0.0;
	default:
		return false;
	}
}

/** If `bHasCaps`, the list is never empty, since the library reads a null list as no caps. */
TArray<VfYieldCap> ConvertCaps(bool bHasCaps, const TMap<uint8, double>& Voxels)
{
	constexpr double MoreThanAnyEdit = 1e15;
	TArray<VfYieldCap> Caps;
	if (!bHasCaps)
	{
		return Caps;
	}
	for (const auto& Entry : Voxels)
	{
		// NaN becomes a negative cap, which the library refuses.
		const double Units =
		    Entry.Value >= 0.0 ? FMath::Min(Entry.Value, MoreThanAnyEdit) * VF_YIELD_UNITS_PER_VOXEL : -1.0;
		Caps.Add({static_cast<int64_t>(Units), Entry.Key, 0});
	}
	if (Caps.IsEmpty())
	{
		Caps.Add(VfYieldCap{});
	}
	return Caps;
}
} // namespace

FVoxelForgeEdit::FVoxelForgeEdit(const TArray<FVoxelForgeBrush>& InBrushes,
                                 const FVoxelForgeEditOptions& Options, const FVoxelForgeSpace& Space)
    : RequestId(*Options.RequestId), Author(*Options.Author), Metadata(*Options.Metadata),
      MaxDug(ConvertCaps(Options.bCapDug, Options.MaxDugVoxels)),
      MaxAdded(ConvertCaps(Options.bCapAdded, Options.MaxAddedVoxels))
{
	bool bIsDigging = true;
	for (const FVoxelForgeBrush& Brush : InBrushes)
	{
		const FTCHARToUTF8 Layer(*Brush.Layer);
		Layers.Add(TArray<char>(Layer.Get(), Layer.Length() + 1));
		Brushes.Add(ConvertBrush(Brush, Layers.Last().GetData(), Space));
		bIsDigging = bIsDigging && IsDigging(Brush);
	}
	Edit.structSize = sizeof(Edit);
	Edit.brushCount = static_cast<uint32>(Brushes.Num());
	Edit.brushes = Brushes.GetData();
	Edit.requestId = RequestId.Get();
	Edit.author = Author.Get();
	Edit.metadata = Metadata.Get();
	Edit.kind = Options.bAutomatic ? VF_EDIT_KIND_AUTOMATIC : VF_EDIT_KIND_PLAYER;
	Edit.hasPower = IsGiven(Options.Power);
	Edit.power = IsGiven(Options.Power) ? Options.Power : 0.0;
	Edit.collapse = Options.Collapse == EVoxelForgeCollapse::Always ||
	                (Options.Collapse == EVoxelForgeCollapse::WhenDigging && bIsDigging);
	Edit.maxDug = Options.bCapDug ? MaxDug.GetData() : nullptr;
	Edit.maxDugCount = static_cast<uint32>(MaxDug.Num());
	Edit.maxAdded = Options.bCapAdded ? MaxAdded.GetData() : nullptr;
	Edit.maxAddedCount = static_cast<uint32>(MaxAdded.Num());
}
