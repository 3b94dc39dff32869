@tool
class_name VoxelForgePiece
extends RefCounted
## Rock that an edit cut loose, as it was just before it fell.

const MeshLayer := preload("internal/mesh_layer.gd")
const Space := preload("internal/space.gd")

## In metres. Physics engines cannot keep a smaller body on the ground.
const MIN_BODY_SIZE := 0.2

## The sequence of the edit that removed the piece.
var sequence := 0
## The global transform, with its origin at the centre of mass.
var transform := Transform3D.IDENTITY
## In kilograms.
var mass := 0.0
## The cubic metres of each material in the piece's mesh, for effects. To reward a player, use
## [member VoxelForgeEdit.collapsed], which is exact.
var materials: Dictionary[StringName, float] = {}
## A closed surface about the centre of mass, with the same attributes as the terrain's.
var mesh: ArrayMesh
## Draws the [member mesh] like the terrain, with textures that move along with it. It is null with
## [member VoxelForgeTerrain.collision_only].
var material: Material

var _hull: PackedVector3Array


func _init(fields: Dictionary, space: Space, world: VoxelForgeWorld) -> void:
	var centre: PackedFloat64Array = fields["centre"]
	var arrays: Array = fields["arrays"]
	sequence = fields["sequence"]
	transform = space.transform_at(centre)
	mass = fields["mass"]
	materials = world._volumes(fields, "yields", "dug")
	mesh = MeshLayer.make_mesh(arrays)
	_hull = fields["hull"]


## Makes a body with a convex shape, whose [member Node3D.transform] is the piece's. It returns null
## for a crumb that is under [constant MIN_BODY_SIZE] along any axis.
func make_body() -> RigidBody3D:
	if mass <= 0.0 or mesh.get_aabb().get_shortest_axis_size() < MIN_BODY_SIZE:
		return null
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.material_override = material
	var hull := ConvexPolygonShape3D.new()
	hull.points = _hull
	var shape := CollisionShape3D.new()
	shape.shape = hull
	var body := RigidBody3D.new()
	body.transform = transform
	body.mass = mass
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	# The terrain's collision is a surface, which a fast body would pass between two steps.
	body.continuous_cd = true
	body.add_child(look)
	body.add_child(shape)
	return body
