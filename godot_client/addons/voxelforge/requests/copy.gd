@tool
class_name VoxelForgeCopy
extends VoxelForgeRequest
## The answer to [method VoxelForgeTerrain.copy].

## What was copied, or null after an error.
var prefab: VoxelForgePrefab
## A whole voxel at or beside the box's centre. A paste here puts the prefab back where it was.
var anchor := Vector3.ZERO

var _low_voxels := PackedFloat64Array()
var _high_voxels := PackedFloat64Array()


func _init(centre_voxels: PackedFloat64Array, size_voxels: PackedFloat64Array) -> void:
	# The box is rounded outward to whole voxels. Snapping first keeps a floating-point error from
	# adding a voxel.
	const STEP := 1.0 / 64.0
	for axis in 3:
		_low_voxels.append(snappedf(centre_voxels[axis] - size_voxels[axis] / 2.0, STEP))
		_high_voxels.append(snappedf(centre_voxels[axis] + size_voxels[axis] / 2.0, STEP))


func _read(event: Dictionary, space: Space, _world: VoxelForgeWorld) -> void:
	if not error.is_empty():
		return
	prefab = VoxelForgePrefab.new()
	prefab.stamp = event["stamp"]
	var voxels: PackedFloat64Array = event["anchor"]
	anchor = space.from_voxels(voxels)
