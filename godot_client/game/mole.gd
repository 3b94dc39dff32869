extends CharacterBody3D
## Follows the player along the world's paths. When it is left far behind or buried, it burrows, and
## comes up beside the player.

const Player := preload("player.gd")

const AGENT := &"mole"
## It stops this near to the player.
const HEEL_DISTANCE := 2.0
const LOST_DISTANCE := 30.0
## It asks for a new path once the player has moved this far.
const GOAL_TOLERANCE := 1.0
const TURN_SPEED := 10.0

@export var terrain: VoxelForgeTerrain
@export var player: Player

var _goal := Vector3.INF
var _burrow: VoxelForgeSpawns

@onready var walker: VoxelForgeWalker = $Walker
@onready var _look: Node3D = $Look


## The walker needs its terrain in its `_ready`, which runs before this node's.
func _enter_tree() -> void:
	($Walker as VoxelForgeWalker).terrain = terrain


func _ready() -> void:
	terrain.joined.connect(_on_joined)
	terrain.origin_shifted.connect(func(offset: Vector3) -> void: _goal += offset)
	walker.path_changed.connect(_on_path_changed)
	($Thought as Timer).timeout.connect(_think)


func _physics_process(delta: float) -> void:
	if walker.is_walking and _is_at_heel():
		walker.stop()
	if not velocity.slide(Vector3.UP).is_zero_approx():
		var heading := atan2(-velocity.x, -velocity.z)
		_look.rotation.y = rotate_toward(_look.rotation.y, heading, TURN_SPEED * delta)


func _think() -> void:
	if _burrow != null:
		_come_up()
	elif not (player.is_playing and player.is_on_floor() and not player.viewer.is_held):
		return
	elif not visible or global_position.distance_to(player.global_position) > LOST_DISTANCE:
		_go_under()
		var behind := player.camera.global_basis.z.slide(Vector3.UP).normalized()
		_burrow = terrain.find_spawns(player.feet() + HEEL_DISTANCE * behind, 1, 8.0)
	elif not _is_at_heel():
		if not walker.is_walking or _goal.distance_to(player.feet()) > GOAL_TOLERANCE:
			_goal = player.feet()
			walker.walk_to(_goal)


## Whether the mole is near the player, with no wall between them.
func _is_at_heel() -> bool:
	if global_position.distance_to(player.feet()) > HEEL_DISTANCE:
		return false
	var eye := global_position + 0.5 * Vector3.UP
	var sight := PhysicsRayQueryParameters3D.create(eye, player.global_position, collision_mask)
	return get_world_3d().direct_space_state.intersect_ray(sight).is_empty()


func _go_under() -> void:
	hide()
	walker.stop()
	walker.set_physics_process(false)


func _come_up() -> void:
	if not _burrow.is_finished:
		return
	if not _burrow.floors.is_empty():
		global_position = _burrow.floors[0] + 0.1 * Vector3.UP
		velocity = Vector3.ZERO
		reset_physics_interpolation()
		walker.set_physics_process(true)
		show()
	_burrow = null


func _on_joined() -> void:
	walker.agent = AGENT if terrain.world.agents.has(AGENT) else &""
	_go_under()


func _on_path_changed(path: VoxelForgePath) -> void:
	if path.outcome == VoxelForgePath.Outcome.START_IN_ROCK:
		_go_under()
