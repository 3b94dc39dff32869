class_name VoxelForgeWalker
extends Node3D
## Walks its parent, a [CharacterBody3D], along paths that the world finds.
##
## Put it at the body's feet. It sets the body's velocity, with gravity, and moves it in every step
## of the physics. It finds a new path whenever an edit breaks the last one or opens the way. The
## body stands still where the terrain does not collide, so give one that roams far from the players
## a [VoxelForgeViewer]. A walker with a goal uses one of the terrain's 16 path watches.
## [codeblock]
## $Walker.walk_to(chest.global_position)
## await $Walker.arrived
## [/codeblock]

## The body has reached the goal, and has stopped.
signal arrived
## The walker follows a new path. If the path does not reach the goal, the body walks as near as it
## can, and waits there for an edit to open the way.
signal path_changed(path: VoxelForgePath)
## The world gives no path, and the body has stopped. The agent may be unknown, the world closed, or
## every path watch in use.
signal failed(reason: String)

## In metres. A waypoint counts as reached from this far, along the ground.
const WAYPOINT_RADIUS := 0.15
## The walker asks for a new path when the body has been stuck, or has had no path, for this long.
const RETRY_SECONDS := 1.0

## The terrain that it walks on. Its Y must point up.
@export var terrain: VoxelForgeTerrain
## One of [member VoxelForgeWorld.agents], no smaller than the body. If it is empty, the first.
@export var agent := &""
## How fast the body moves along the ground.
@export_range(0.1, 20.0, 0.1, "or_greater", "suffix:m/s") var speed := 4.0
## How fast the body falls.
@export_range(0.1, 50.0, 0.1, "or_greater", "suffix:m/s²") var gravity := 16.0

## Whether it has a goal. Read it only.
var is_walking := false

var _watch: VoxelForgePathWatch
## These are in voxels, which a shift of the origin does not change.
var _goal: PackedFloat64Array
var _waypoints: Array[PackedFloat64Array] = []
var _leads_to_goal := false
var _has_newer_goal := false
var _stalled_seconds := 0.0

@onready var _body := get_parent() as CharacterBody3D


func _ready() -> void:
	if _body == null or terrain == null:
		push_error("VoxelForge: a walker needs a terrain, and a CharacterBody3D as its parent")
		set_physics_process(false)


func _exit_tree() -> void:
	stop()


func _physics_process(delta: float) -> void:
	if not terrain.is_collision_ready(AABB(global_position, Vector3.ZERO).grow(1.0)):
		return
	var stride := _steer(delta)
	_body.velocity = Vector3(stride.x, _body.velocity.y - gravity * delta, stride.z)
	_body.move_and_slide()
	var is_stuck := _body.get_real_velocity().dot(stride) < 0.25 * stride.length_squared()
	if is_stuck and _body.is_on_floor():
		_hop()
	if _has_answer() and (is_stuck or _watch.path.waypoints.is_empty()):
		_stalled_seconds += delta
	if is_walking and _stalled_seconds >= RETRY_SECONDS:
		_ask()
	elif is_walking and _leads_to_goal and _waypoints.is_empty():
		stop()
		arrived.emit()


## Starts walking to a point on a floor, or a little above one. Until the new path arrives, the body
## follows the previous one, so a moving goal can be updated a few times a second.
func walk_to(goal: Vector3) -> void:
	_goal = terrain.to_voxels(goal)
	is_walking = true
	# Let a pending search finish. On a slow connection, cancelling it for each newer goal would
	# mean that no path ever arrived.
	if _watch != null and not _has_answer():
		_has_newer_goal = true
	else:
		_ask()


## Forgets the goal. The body still falls.
func stop() -> void:
	is_walking = false
	_waypoints = []
	_cancel_watch()


## The horizontal velocity toward the next waypoint.
func _steer(delta: float) -> Vector3:
	while not _waypoints.is_empty():
		var way := (terrain.from_voxels(_waypoints[0]) - global_position).slide(Vector3.UP)
		if way.length() > maxf(WAYPOINT_RADIUS, speed * delta):
			return way.normalized() * speed
		_waypoints.pop_front()
		_stalled_seconds = 0.0
	return Vector3.ZERO


## Jumps, since a CharacterBody3D does not climb the ledges that an agent can step up.
func _hop() -> void:
	const CLEARANCE := 0.1
	var agents := terrain.world.agents
	var walker: VoxelForgeWorld.Agent = agents.get(agent, agents.values().front())
	_body.velocity.y = sqrt(2.0 * gravity * (walker.max_step + CLEARANCE))


func _has_answer() -> bool:
	return _watch != null and _watch.path != null


func _ask() -> void:
	_cancel_watch()
	_stalled_seconds = 0.0
	_watch = terrain.watch_path(global_position, terrain.from_voxels(_goal), agent)
	_watch.changed.connect(_take_path, CONNECT_ONE_SHOT)
	_watch.finished.connect(_on_watch_finished)


func _cancel_watch() -> void:
	_leads_to_goal = false
	_has_newer_goal = false
	if _watch != null:
		_watch.finished.disconnect(_on_watch_finished)
		if is_instance_valid(terrain):
			terrain.cancel_watch(_watch)
		_watch = null


func _take_path(path: VoxelForgePath, _broke: bool) -> void:
	# The first waypoint is where the body was when it asked.
	_waypoints = path._waypoints_voxels.slice(1)
	_leads_to_goal = path.outcome == VoxelForgePath.Outcome.FOUND
	_watch.changed.connect(_on_outdated)
	if _has_newer_goal:
		_ask()
	path_changed.emit(path)


## The body has moved since the watch began, so it asks for a path from where it is now.
func _on_outdated(_path: VoxelForgePath, broke: bool) -> void:
	if broke:
		_waypoints = []
	_ask()


func _on_watch_finished() -> void:
	var reason := _watch.error
	stop()
	failed.emit(reason)
