extends CharacterBody3D
## The miner that this machine steers. Its VoxelForgeViewer stops it wherever the ground is missing.

const WALK_SPEED := 5.0
const JUMP_SPEED := 6.5
const GRAVITY := 16.0
const MAX_FALL_SPEED := 50.0
const HALF_HEIGHT := 0.88
const EYE_HEIGHT := 0.7
const RADIANS_PER_PIXEL := 0.0025

@export var terrain: VoxelForgeTerrain

## False until the player has been placed in the world.
var is_playing := false

@onready var camera: Camera3D = $Camera
@onready var viewer: VoxelForgeViewer = $Viewer


func _ready() -> void:
	terrain.collision_changed.connect(_climb_out_if_buried)


func _process(_delta: float) -> void:
	camera.global_position = get_global_transform_interpolated().origin + EYE_HEIGHT * Vector3.UP


func _physics_process(delta: float) -> void:
	if not is_playing:
		return
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var walk := Vector3(stick.x, 0.0, stick.y).rotated(Vector3.UP, camera.rotation.y) * WALK_SPEED
	velocity = Vector3(walk.x, maxf(velocity.y - GRAVITY * delta, -MAX_FALL_SPEED), walk.z)
	if is_on_floor() and Input.is_action_pressed(&"jump"):
		velocity.y = JUMP_SPEED
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := motion.screen_relative * RADIANS_PER_PIXEL
		camera.rotation.y -= turn.x
		camera.rotation.x = clampf(camera.rotation.x - turn.y, -PI / 2.0, PI / 2.0)


func feet() -> Vector3:
	return global_position + HALF_HEIGHT * Vector3.DOWN


## There is no need to wait for collision: the viewer pauses the player at the new place until the
## collision there has loaded.
func teleport(to: Vector3) -> void:
	global_position = to
	camera.global_position = to + EYE_HEIGHT * Vector3.UP
	velocity = Vector3.ZERO
	is_playing = true
	reset_physics_interpolation()


## Somebody may have built where this player stands.
func _climb_out_if_buried(bounds: AABB) -> void:
	if not (is_playing and bounds.grow(1.0).has_point(global_position)):
		return
	var shins := global_position + 0.5 * Vector3.DOWN
	var samples := terrain.sample([shins, global_position + 0.5 * Vector3.UP])
	await samples.finished
	if samples.error.is_empty() and minf(samples.densities[0], samples.densities[1]) < 0.0:
		var spawns := terrain.find_spawns(global_position)
		await spawns.finished
		if not spawns.centres.is_empty():
			teleport(spawns.centres[0])
