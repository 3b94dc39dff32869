@tool
extends Node3D
## The bodies that a terrain has dropped. They are freed when they are too old or too many, and each
## is paused while the terrain's collision around it is missing.

const CollisionLayer := preload("collision_layer.gd")
const Space := preload("space.gd")

## In metres: more than a body falls in one step of the physics.
const MARGIN := 1.0

var _terrain: VoxelForgeTerrain
var _space: Space
var _collision: CollisionLayer
## Oldest first.
var _fallen: Array[Fallen] = []


func _init(terrain: VoxelForgeTerrain, space: Space, collision: CollisionLayer) -> void:
	name = "Debris"
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_ON
	_terrain = terrain
	_space = space
	_collision = collision


func _physics_process(delta: float) -> void:
	for index in range(_fallen.size() - 1, -1, -1):
		var fallen := _fallen[index]
		fallen.seconds += delta
		if not is_instance_valid(fallen.body) or fallen.seconds >= _terrain.debris_lifetime:
			_free(index)
		elif not fallen.body.sleeping or not fallen.body.can_process():
			_hold_if_unsupported(fallen)


func add(body: RigidBody3D) -> void:
	var fallen := Fallen.new()
	fallen.body = body
	body.collision_layer = _terrain.debris_layer
	body.collision_mask = _terrain.debris_layer | _terrain.collision_layer
	body.transform = global_transform.affine_inverse() * body.transform
	add_child(body)
	var to_body := body.global_transform.affine_inverse()
	for look: GeometryInstance3D in body.find_children("*", "GeometryInstance3D", true, false):
		fallen.bounds = fallen.bounds.merge(to_body * look.global_transform * look.get_aabb())
	_fallen.append(fallen)
	_hold_if_unsupported(fallen)
	while _fallen.size() > maxi(_terrain.max_debris, 0):
		_free(0)


## The boxes in which the bodies need terrain collision, in the format of `Space.box_to_voxels`.
func boxes() -> Array[PackedFloat64Array]:
	var found: Array[PackedFloat64Array] = []
	for fallen in _fallen:
		found.append(fallen.box_voxels)
	return found


func shift(offset: Vector3) -> void:
	for body: Node3D in get_children():
		body.global_position += offset


func clear() -> void:
	while not _fallen.is_empty():
		_free(0)


func _hold_if_unsupported(fallen: Fallen) -> void:
	var body := fallen.body
	fallen.box_voxels = _space.box_to_voxels((body.global_transform * fallen.bounds).grow(MARGIN))
	var is_supported := _collision.covers(fallen.box_voxels)
	body.process_mode = PROCESS_MODE_INHERIT if is_supported else PROCESS_MODE_DISABLED


func _free(index: int) -> void:
	if is_instance_valid(_fallen[index].body):
		_fallen[index].body.queue_free()
	_fallen.remove_at(index)


class Fallen:
	var body: RigidBody3D
	## The box around what the body draws, along its own axes.
	var bounds := AABB()
	var box_voxels: PackedFloat64Array
	var seconds := 0.0
