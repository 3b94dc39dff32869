extends Node
## Harvests and plants what grows, and topples a tree that anyone has felled or undermined.

signal said(message: String)

const Hands := preload("hands.gd")
const Player := preload("player.gd")

const REACH := 6.0
const TREE_KILOGRAMS := 400.0
## In radians a second: enough to tip a tree beyond its base.
const TOPPLING_SPEED := 0.6

@export var terrain: VoxelForgeTerrain
@export var player: Player
@export var hands: Hands

## The layer that was harvested last, while the player has a seed of it.
var seed_layer := &""


func _ready() -> void:
	terrain.instance_removed.connect(_topple)


func _unhandled_input(event: InputEvent) -> void:
	if player.is_playing and event.is_action_pressed(&"harvest"):
		_harvest()
	elif player.is_playing and event.is_action_pressed(&"plant"):
		_plant()


func _harvest() -> void:
	var eye := player.camera.global_transform
	var instance := terrain.pick_instance(eye.origin, -eye.basis.z, REACH)
	if instance == null:
		said.emit("There is nothing to harvest there.")
		return
	var stroke: Array[int] = []
	var brush := VoxelForgeBrush.sphere(instance.transform.origin, 0.025).harvesting(instance.layer)
	await hands.ledger.submit(brush, {}, stroke)
	if not stroke.is_empty():
		seed_layer = instance.layer
		said.emit("Harvested: %s. C plants another." % seed_layer.replace("_", " "))


func _plant() -> void:
	var eye := player.camera.global_transform
	var ray := terrain.cast_ray(eye.origin, -eye.basis.z, REACH)
	await ray.finished
	if seed_layer.is_empty() or not ray.has_hit:
		said.emit("Harvest something first, and then point at the ground nearby.")
		return
	var layer := seed_layer
	var brush := VoxelForgeBrush.sphere(ray.position, 0.5).planting(layer)
	var stroke: Array[int] = []
	seed_layer = &""
	await hands.ledger.submit(brush.turned(Basis(Vector3.UP, randf() * TAU)), {}, stroke)
	if stroke.is_empty():
		seed_layer = layer


## Makes an instance fall away from the player, if it has a trunk as its collision shape.
func _topple(instance: VoxelForgeInstance) -> void:
	var trunk := instance.scatter.shape as CylinderShape3D
	if trunk == null:
		return
	# A body must not be scaled, so its parts are.
	var size := instance.transform.basis.get_scale().y
	var look := MeshInstance3D.new()
	look.mesh = instance.scatter.mesh
	look.material_override = instance.scatter.material
	look.scale = size * Vector3.ONE
	# A capsule's round base lets the tree tip over, where a flat base would keep it standing.
	var pole := CapsuleShape3D.new()
	pole.radius = size * trunk.radius
	pole.height = size * look.mesh.get_aabb().end.y
	var shape := CollisionShape3D.new()
	shape.shape = pole
	shape.position.y = pole.height / 2.0
	var tree := RigidBody3D.new()
	tree.transform = instance.transform.orthonormalized()
	tree.mass = TREE_KILOGRAMS * size ** 3
	tree.angular_damp = 0.5
	tree.continuous_cd = true
	var away := (tree.position - player.global_position).slide(Vector3.UP).normalized()
	tree.angular_velocity = TOPPLING_SPEED * Vector3.UP.cross(away)
	tree.linear_velocity = tree.angular_velocity.cross(shape.position)
	tree.add_child(look)
	tree.add_child(shape)
	terrain.drop(tree)
