extends WorldEnvironment
## Fades from daylight to the lamps as the camera goes under rock, and to a blue haze under water.

const CAVE_AMBIENT := Color(0.47, 0.56, 0.78)
const CAVE_FOG := Color(0.2, 0.24, 0.38)
const CAVE_FOG_DENSITY := 0.014
const WATER_FOG := Color(0.1, 0.36, 0.48)
const WATER_FOG_DENSITY := 0.09
const WATER_TINT := Color(0.4, 0.85, 1.0)
const LAMP_ENERGY := 3.5
const FADE_SECONDS := 0.8
## The heights above the camera at which to look for rock. Rock at two of them makes it fully dark,
## so a single roof only dims the light.
const COVER_HEIGHTS: Array[float] = [6.0, 12.0, 24.0, 48.0, 96.0, 144.0]
## The world is asked again once the camera has moved this far.
const STEP := 0.25
const MIN_SECONDS_BETWEEN_QUERIES := 0.2

@export var terrain: VoxelForgeTerrain

## From 0 in the open to 1 underground.
var darkness := 0.0
var is_underwater := false

var _cover := 0.0
var _samples: VoxelForgeSamples
var _sampled_at := Vector3.INF
var _seconds_since_query := 0.0

@onready var _sun: DirectionalLight3D = $Sun
@onready var _sun_energy := _sun.light_energy
@onready var _sun_color := _sun.light_color
@onready var _day: Environment = environment.duplicate()


func _process(delta: float) -> void:
	_seconds_since_query += delta
	_sense()
	darkness = move_toward(darkness, _cover, delta / FADE_SECONDS)
	_sun.light_energy = _sun_energy * (1.0 - darkness)
	_sun.light_color = _sun_color * (WATER_TINT if is_underwater else Color.WHITE)
	_sun.visible = darkness < 1.0
	environment.ambient_light_color = _day.ambient_light_color.lerp(CAVE_AMBIENT, darkness)
	if is_underwater:
		environment.fog_sky_affect = 1.0
		environment.fog_light_color = WATER_FOG.darkened(0.6 * darkness)
		environment.fog_density = WATER_FOG_DENSITY
	else:
		environment.fog_sky_affect = darkness
		environment.fog_light_color = _day.fog_light_color.lerp(CAVE_FOG, darkness)
		environment.fog_density = lerpf(_day.fog_density, CAVE_FOG_DENSITY, darkness * darkness)
	for lamp: Light3D in get_tree().get_nodes_in_group(&"lamps"):
		lamp.light_energy = LAMP_ENERGY * darkness
		lamp.visible = darkness > 0.0


## Reads the last answer about the camera's surroundings, and asks again if it has moved.
func _sense() -> void:
	if _samples != null and _samples.is_finished:
		if _samples.error.is_empty():
			is_underwater = _samples.are_underwater[0]
			_cover = 0.0
			for density in _samples.densities.slice(1):
				_cover = minf(_cover + (0.5 if density < 0.0 else 0.0), 1.0)
		else:
			_sampled_at = Vector3.INF
		_samples = null
	var eye := get_viewport().get_camera_3d().global_position
	var is_due := _seconds_since_query >= MIN_SECONDS_BETWEEN_QUERIES and _samples == null
	var is_open := terrain.world != null and terrain.state == VoxelForgeTerrain.State.CONNECTED
	if is_open and is_due and eye.distance_to(_sampled_at) >= STEP:
		var points := PackedVector3Array([eye])
		for height in COVER_HEIGHTS:
			if terrain.is_in_area(eye + height * Vector3.UP):
				points.append(eye + height * Vector3.UP)
		_samples = terrain.sample(points)
		_sampled_at = eye
		_seconds_since_query = 0.0
