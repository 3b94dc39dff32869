@tool
class_name VoxelForgePreview
extends VoxelForgeRequest
## The answer to [method VoxelForgeTerrain.preview_edit].
##
## If the edit would be refused, [member VoxelForgeRequest.error] says why.

const MeshLayer := preload("../internal/mesh_layer.gd")

## The cubic metres of each material that the edit would turn to air.
var dug: Dictionary[StringName, float] = {}
## The cubic metres of each material that the edit would turn to rock. To keep the real edit from
## adding more, pass this as the option [code]max_added[/code].
var added: Dictionary[StringName, float] = {}
## The cubic metres of each material that it would cut loose, which [member dug] leaves out.
var collapsed: Dictionary[StringName, float] = {}
## If tiles were asked for: the whole mesh of each tile that would change and still have a surface,
## with the materials' colours in its vertices. It is empty if the edit reaches more than 64 tiles.
var meshes: Array[ArrayMesh] = []
## The global transform of each of [member meshes].
var transforms: Array[Transform3D] = []


func _read(event: Dictionary, space: Space, world: VoxelForgeWorld) -> void:
	if world != null:
		dug = world._volumes(event, "yields", "dug")
		added = world._volumes(event, "yields", "added")
		collapsed = world._volumes(event, "collapse_yields", "dug")
	for tile: Dictionary in event["tiles"]:
		var key: Vector4i = tile["key"]
		var arrays: Array = tile["arrays"]
		if arrays[Mesh.ARRAY_INDEX]:
			meshes.append(MeshLayer.make_mesh(arrays))
			transforms.append(space.tile_transform(key))
