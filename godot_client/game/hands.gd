extends Node
## Turns the mouse's button into strokes of the chosen tool.

signal said(message: String)

const Aim := preload("aim.gd")
const Ghost := preload("ghost.gd")
const Ledger := preload("ledger.gd")
const Player := preload("player.gd")
const Toolbox := preload("toolbox.gd")
const Tool := Toolbox.Tool

const SECONDS_BETWEEN_DABS := 0.1

@export var terrain: VoxelForgeTerrain
@export var player: Player
@export var ghost: Ghost

var toolbox := Toolbox.new()
var is_dragging := false

## Where the drag began, and the surface's normal there.
var _from := Vector3.ZERO
var _from_normal := Vector3.UP
## A point at the locked height, or infinity while the height is not locked.
var _level := Vector3.INF
var _stroke: Array[int] = []
var _last_dab := Vector3.INF
var _cooldown := 0.0

@onready var ledger := Ledger.new(terrain)
@onready var _aim := Aim.new(terrain, player.camera)


func _ready() -> void:
	terrain.origin_shifted.connect(_on_origin_shifted)
	toolbox.changed.connect(_on_toolbox_changed)


func _physics_process(delta: float) -> void:
	_cooldown -= delta
	var brush := _aimed_brush()
	if brush != null and is_dragging and not toolbox.is_line():
		_dab(brush)
	var is_priced := toolbox.tool != Tool.COPY and (toolbox.is_line() or not is_dragging)
	ghost.show_brush(brush, toolbox.options(), is_priced)


## A drag ends wherever the button is let go, even over the toolbar.
func _input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse != null:
		var steers := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
		_aim.pointer = Vector2.INF if steers else mouse.position
	if is_dragging and event.is_action_released(&"use"):
		var brush := _aimed_brush()
		is_dragging = false
		if brush == null or not toolbox.is_line() or _aim.point.is_equal_approx(_from):
			return
		if toolbox.tool == Tool.COPY:
			_copy(brush)
		else:
			_apply(brush)


## A drag starts only with a click that no control has handled.
func _unhandled_input(event: InputEvent) -> void:
	var brush := _aimed_brush() if event.is_action_pressed(&"use") else null
	if brush == null:
		return
	# A paste is placed once for each click.
	is_dragging = toolbox.tool != Tool.PASTE
	_stroke = []
	if not toolbox.is_line():
		_apply(brush)


## What the tool would do now, or null if it points at nothing.
func _aimed_brush() -> VoxelForgeBrush:
	if not player.is_playing or not _take_aim():
		return null
	if not is_dragging:
		_from = _aim.point
		_from_normal = _aim.normal
	if toolbox.locks_height and not _level.is_finite():
		_level = _aim.point
	return toolbox.make_brush(_from, _aim.point, _aim.normal)


## A drag that builds stays on the plane where it began. If it were aimed at the ground, each dab
## would land on the previous one, and grow a spike toward the camera.
func _take_aim() -> bool:
	var snaps := toolbox.snaps and toolbox.tool not in [Tool.DIG, Tool.SMOOTH, Tool.PAINT]
	if _level.is_finite():
		return _aim.at_plane(_level, Vector3.UP, snaps)
	if is_dragging and toolbox.tool == Tool.BUILD:
		return _aim.at_plane(_from, _from_normal, snaps)
	if is_dragging and toolbox.tool in [Tool.WALL, Tool.FLATTEN, Tool.COPY]:
		return _aim.at_plane(_from, Vector3.UP, snaps)
	return _aim.at_ground(snaps)


## Digging and smoothing repeat while the pointer is still. The other tools wait for it to move,
## since repeating them in one place would change nothing.
func _dab(brush: VoxelForgeBrush) -> void:
	var has_moved := _aim.point.distance_to(_last_dab) >= toolbox.size / 4.0
	var has_work := has_moved or toolbox.tool in [Tool.DIG, Tool.SMOOTH]
	if has_work and _cooldown <= 0.0 and not ledger.is_busy:
		_apply(brush)


func _apply(brush: VoxelForgeBrush) -> void:
	_cooldown = SECONDS_BETWEEN_DABS
	_last_dab = _aim.point
	if brush.operation == VoxelForgeBrush.Operation.ADD_ROCK \
			and Ghost.holds(brush, player.global_position):
		said.emit("You are in the way.")
		return
	if _stroke.size() >= Ledger.MAX_EDITS_IN_STROKE:
		_stroke = []
	ledger.submit(brush, toolbox.options(), _stroke)
	if toolbox.tool == Tool.DIG:
		_warn_if_too_hard()


func _warn_if_too_hard() -> void:
	var eye := player.camera.global_position
	var ray := terrain.cast_ray(eye, _aim.point - eye, Aim.REACH)
	await ray.finished
	var power := Toolbox.PICKAXES[toolbox.pickaxe]
	if ray.has_hit and terrain.world.materials[ray.material].hardness > power:
		said.emit("%s is too hard for this pickaxe." % ray.material.capitalize())


func _copy(box: VoxelForgeBrush) -> void:
	var copy := terrain.copy(box.position, box.size)
	var ground := terrain.to_voxels(_from)
	await copy.finished
	if not copy.error.is_empty():
		said.emit(copy.error)
		return
	var lift := copy.anchor.y - terrain.from_voxels(ground).y
	var upload := terrain.upload(copy.prefab)
	await upload.finished
	said.emit("Copied." if upload.error.is_empty() else upload.error)
	if upload.error.is_empty():
		toolbox.clipboard = copy.prefab
		toolbox.clipboard_lift = lift
		toolbox.choose(&"tool", Tool.PASTE)


func _on_toolbox_changed() -> void:
	is_dragging = false
	if not toolbox.locks_height:
		_level = Vector3.INF


func _on_origin_shifted(offset: Vector3) -> void:
	_from += offset
	_level += offset
	_last_dab += offset
