@tool
class_name VoxelForgeRay
extends VoxelForgeRequest
## The answer to [method VoxelForgeTerrain.cast_ray].

## Whether the ray met rock. If not, the other members keep their defaults.
var has_hit := false
## Where it met rock.
var position := Vector3.ZERO
## The surface's normal at the hit, which points into the air.
var normal := Vector3.ZERO
## The distance from the ray's start to the hit.
var distance := 0.0
## The name of the rock's material.
var material := &""


func _read(event: Dictionary, space: Space, world: VoxelForgeWorld) -> void:
	var hit: Dictionary = event["hit"]
	has_hit = not hit.is_empty()
	if has_hit:
		var position_voxels: PackedFloat64Array = hit["position"]
		var normal_voxels: PackedFloat64Array = hit["normal"]
		var material_id: int = hit["material"]
		position = space.from_voxels(position_voxels)
		normal = space.direction_from_voxels(normal_voxels)
		distance = hit["distance"] * Space.METRES_PER_VOXEL
		material = world.material_name(material_id)
