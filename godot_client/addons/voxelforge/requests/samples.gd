@tool
class_name VoxelForgeSamples
extends VoxelForgeRequest
## The answer to [method VoxelForgeTerrain.sample], in the order of its points.

## The density at each point. It is negative in rock, and no further from zero than the world file's
## base_density.
var densities := PackedFloat32Array()
## The name of the material at each point, if materials were asked for.
var materials: Array[StringName] = []
## Whether each point is under water.
var are_underwater: Array[bool] = []

var _has_materials := false


func _read(event: Dictionary, _space: Space, world: VoxelForgeWorld) -> void:
	densities = event["densities"]
	for flag: int in event["underwater"]:
		are_underwater.append(flag != 0)
	if _has_materials:
		for id: int in event["materials"]:
			materials.append(world.material_name(id))
