@tool
class_name VoxelForgeWait
extends VoxelForgeRequest
## A wait from [method VoxelForgeTerrain.wait_for_collision].
##
## Once the wait has finished without an error, the terrain in its box has collision.

## The low corner and then the high one.
var _box_voxels: PackedFloat64Array


func _init(box_voxels: PackedFloat64Array) -> void:
	_box_voxels = box_voxels
