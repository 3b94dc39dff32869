@tool
class_name VoxelForgeWorld
extends RefCounted
## What a [VoxelForgeTerrain] learns of its world when it joins.

const MeshLayer := preload("internal/mesh_layer.gd")
const Space := preload("internal/space.gd")

## The world file's name for it.
var name: String
## Tells this world's log from every other. It is the audience of the world's tokens.
var id: String
## The number of edits that the world had when this client joined.
var sequence: int
## The palette, by name.
var materials: Dictionary[StringName, MaterialInfo] = {}
## From the top down.
var strata: Array[Stratum] = []
## The places that the world file names for players to start from, by name and in its order.
var spawn_points: Dictionary[StringName, SpawnPoint] = {}
## The walkers that paths are found for, by name. The first is the default.
var agents: Dictionary[StringName, Agent] = {}
## The kinds of instance that stand on the terrain, by name.
var scatter_layers: Dictionary[StringName, ScatterLayer] = {}
## Who the token says that this client is. It is empty where no token is needed.
var author: String
## What this client may do, such as [code]edit[/code] and [code]undo[/code].
var scopes: PackedStringArray
## The most power that the token lets an edit have, or INF.
var max_power: float
## The low and then the high corner of the token's area, as from
## [method VoxelForgeTerrain.to_voxels]. It is empty if the token has no area. See
## [method VoxelForgeTerrain.is_in_area].
var area_voxels: PackedFloat64Array

var _names: Dictionary[int, StringName] = {}


func _init(event: Dictionary) -> void:
	name = event["name"]
	var number: int = event["id"]
	id = String.num_uint64(number, 16).lpad(16, "0")
	sequence = event["sequence"]
	for fields: Dictionary in event["materials"]:
		var material := MaterialInfo.new(fields)
		materials[material.name] = material
		_names[material.id] = material.name
	for fields: Dictionary in event["strata"]:
		strata.append(Stratum.new(fields))
	for fields: Dictionary in event["spawn_points"]:
		var spawn_point := SpawnPoint.new(fields)
		spawn_points[spawn_point.name] = spawn_point
	for fields: Dictionary in event["agents"]:
		var agent := Agent.new(fields)
		agents[agent.name] = agent
	for fields: Dictionary in event["scatter_layers"]:
		var layer := ScatterLayer.new(fields, _volumes(fields, "yields", "dug"))
		scatter_layers[layer.name] = layer
	_read_access(event)


## The name of the material with this id, or the id in digits if the palette has none.
func material_name(material_id: int) -> StringName:
	return _names.get(material_id, StringName(str(material_id)))


## The cubic metres of each material that a list of yields has "dug" or "added".
func _volumes(fields: Dictionary, list: String, way: String) -> Dictionary[StringName, float]:
	var volumes: Dictionary[StringName, float] = {}
	for amount: Dictionary in fields[list]:
		var material_id: int = amount["material"]
		if amount[way] != 0.0:
			volumes[material_name(material_id)] = amount[way] * Space.METRES_PER_VOXEL ** 3
	return volumes


func _read_access(event: Dictionary) -> void:
	author = event["access"]["author"]
	scopes = event["access"]["scopes"]
	max_power = event["access"]["max_power"]
	area_voxels = event["access"]["area"]


func _area_holds(voxels: PackedFloat64Array) -> bool:
	for axis in 0 if area_voxels.is_empty() else 3:
		if not (area_voxels[axis] <= voxels[axis] and voxels[axis] <= area_voxels[axis + 3]):
			return false
	return true


## An entry of the world's palette.
class MaterialInfo:
	## What brushes, yields and [VoxelForgeSurface] call it.
	var name: StringName
	## The number that stands for the material in meshes.
	var id: int
	## Its colour in the world file.
	var color: Color
	## Whether edits can remove it.
	var is_diggable: bool
	## Whether players may build and paint with it.
	var is_placeable: bool
	## An edit whose power is less than this leaves the material alone.
	var hardness: float

	func _init(fields: Dictionary) -> void:
		name = fields["name"]
		id = fields["id"]
		var rgb: int = fields["rgb"]
		color = Color.hex(rgb << 8 | 0xff)
		is_diggable = fields["is_diggable"]
		is_placeable = fields["is_placeable"]
		hardness = fields["hardness"]


## A layer of the world.
class Stratum:
	## The world file's name for it.
	var name: String
	## A place on a floor near the world's axis, for [method VoxelForgeTerrain.from_voxels].
	var landmark_voxels: PackedFloat64Array
	## The z of the stratum's top, in the coordinates of [method VoxelForgeTerrain.to_voxels].
	var top_voxels: int
	## The z of its bottom.
	var bottom_voxels: int
	## Whether nothing caps it.
	var has_open_sky: bool

	func _init(fields: Dictionary) -> void:
		name = fields["name"]
		landmark_voxels = fields["landmark"]
		top_voxels = fields["top"]
		bottom_voxels = fields["bottom"]
		has_open_sky = fields["has_open_sky"]


## A named place to start from. See [method VoxelForgeTerrain.get_spawn_transform].
class SpawnPoint:
	## The world file's name for it.
	var name: StringName
	## On a floor of the terrain before any edit, for [method VoxelForgeTerrain.from_voxels].
	var floor_voxels: PackedFloat64Array
	## Which way to face, from the world's +x toward its +y.
	var yaw_degrees: float

	func _init(fields: Dictionary) -> void:
		name = fields["name"]
		floor_voxels = fields["floor"]
		yaw_degrees = fields["yaw"]


## An upright capsule that paths are found for, and the ground that it can cross.
class Agent:
	## The world file's name for it.
	var name: StringName
	## The capsule's radius.
	var radius: float
	## The capsule's height, from tip to tip.
	var height: float
	## The steepest ground that it walks on.
	var max_slope_degrees: float
	## The tallest ledge that it steps up or down.
	var max_step: float
	## The deepest water that it walks through.
	var max_water_depth: float

	func _init(fields: Dictionary) -> void:
		name = fields["name"]
		radius = fields["radius"] * Space.METRES_PER_VOXEL
		height = fields["height"] * Space.METRES_PER_VOXEL
		max_slope_degrees = fields["max_slope"]
		max_step = fields["max_step"] * Space.METRES_PER_VOXEL
		max_water_depth = fields["max_water_depth"] * Space.METRES_PER_VOXEL


## A kind of [VoxelForgeInstance].
class ScatterLayer:
	## What brushes and [VoxelForgeScatter] call it.
	var name: StringName
	## A simple mesh in the layer's colours, which grows along +Y.
	var mesh: ArrayMesh
	## The height of an instance whose scale is 1.
	var height: float
	## The cubic metres of each material that harvesting an instance pays.
	var yields: Dictionary[StringName, float]
	## The coarsest level of detail that shows it.
	var max_lod: int

	func _init(fields: Dictionary, volumes: Dictionary[StringName, float]) -> void:
		var arrays: Array = fields["arrays"]
		var material := StandardMaterial3D.new()
		material.vertex_color_use_as_albedo = true
		material.vertex_color_is_srgb = true
		material.metallic_specular = 0.15
		name = fields["name"]
		mesh = MeshLayer.make_mesh(arrays)
		mesh.surface_set_material(0, material)
		height = fields["height"] * Space.METRES_PER_VOXEL
		yields = volumes
		max_lod = fields["max_lod"]
