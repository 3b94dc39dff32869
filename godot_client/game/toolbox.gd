extends RefCounted
## The tools, their settings, and the brush that each makes.

signal changed

enum Tool { DIG, BUILD, WALL, RAMP, FLATTEN, SMOOTH, PAINT, COPY, PASTE }

const SHAPES: Array[String] = ["block", "ball", "pillar", "spire"]
## The power of each pickaxe. Stone has a hardness of 2, copper 3 and gold 4.
const PICKAXES: Dictionary[String, float] = {"iron": 2.0, "steel": 3.0, "diamond": 4.0}
const SIZES: Array[float] = [1.0, 2.0, 3.0, 4.0, 6.0]
const DIG_DEPTH := 0.15
const WALL_THICKNESS := 0.5
## Walls and copies reach this far into the ground.
const FOOTING := 1.0
const DEGREES_PER_TURN := 45

var tool := Tool.DIG
var shape := "block"
var size := 2.0
var turn_degrees := 0
var pickaxe := "iron"
var snaps := true
var locks_height := false
var material := &"stone"
## What can be built with, and what can only be found.
var placeable: Array[StringName] = []
var ores: Array[StringName] = []
var clipboard: VoxelForgePrefab
## How far above the ground the clipboard's anchor was.
var clipboard_lift := 0.0


func start(world: VoxelForgeWorld) -> void:
	placeable.clear()
	ores.clear()
	for info: VoxelForgeWorld.MaterialInfo in world.materials.values():
		if info.is_diggable:
			(placeable if info.is_placeable else ores).append(info.name)
	clipboard = null
	choose(&"material", &"masonry" if &"masonry" in placeable else &"stone")


func choose(setting: StringName, value: Variant) -> void:
	set(setting, value)
	changed.emit()


## Whether the tool acts once, from where a drag starts to where it ends. The other tools act all
## along the drag.
func is_line() -> bool:
	return tool in [Tool.WALL, Tool.RAMP, Tool.COPY]


func options() -> Dictionary:
	return {"power": PICKAXES[pickaxe]}


## The brush for a drag from `from` that has reached a point with a normal, or null for none.
func make_brush(from: Vector3, point: Vector3, normal: Vector3) -> VoxelForgeBrush:
	var ball := VoxelForgeBrush.sphere(point, size / 2.0)
	var reach := size * Vector3.UP
	match tool:
		Tool.DIG:
			return ball.eroding(DIG_DEPTH, size / 8.0)
		Tool.BUILD:
			return _solid(point + normal * size / 2.0).turned(_turn()).adding(material)
		Tool.WALL:
			return _wall(from, point).adding(material)
		Tool.RAMP:
			return _ramp(from, point).adding(material)
		Tool.FLATTEN:
			var disc := VoxelForgeBrush.cylinder(point - reach / 2.0, point + reach, size)
			return disc.flattening(point, Vector3.UP, material)
		Tool.SMOOTH:
			return VoxelForgeBrush.sphere(point, size).smoothing()
		Tool.PAINT:
			return ball.painting(material).sparing(ores)
		Tool.COPY:
			var box := AABB(from + FOOTING * Vector3.DOWN, Vector3.ZERO).expand(point + 2.0 * reach)
			return VoxelForgeBrush.box(box.get_center(), box.size.max(Vector3.ONE))
	return _paste(point) if clipboard != null else null


func _turn() -> Basis:
	return Basis(Vector3.UP, deg_to_rad(turn_degrees))


func _solid(centre: Vector3) -> VoxelForgeBrush:
	var half := size / 2.0 * Vector3.UP
	match shape:
		"ball":
			return VoxelForgeBrush.sphere(centre, size / 2.0)
		"pillar":
			return VoxelForgeBrush.cylinder(centre - half, centre + half, size / 2.0)
		"spire":
			return VoxelForgeBrush.cone(centre - half, centre + half, size / 2.0)
	return VoxelForgeBrush.box(centre, size * Vector3.ONE)


func _wall(from: Vector3, to: Vector3) -> VoxelForgeBrush:
	var centre := (from + to) / 2.0 + (size - FOOTING) / 2.0 * Vector3.UP
	var extent := Vector3(from.distance_to(to) + WALL_THICKNESS, size + FOOTING, WALL_THICKNESS)
	return VoxelForgeBrush.box(centre, extent).turned(_heading(to - from))


## A ramp between the heights of two points. If they are nearly level, it rises by `size` instead.
func _ramp(from: Vector3, to: Vector3) -> VoxelForgeBrush:
	var top := to if absf(to.y - from.y) > 0.75 else Vector3(to.x, from.y + size, to.z)
	var run := (top - from) * signf(top.y - from.y)
	# Sloping edges are cleanest where the sides lie halfway between two voxels.
	var extent := Vector3(maxf(Vector2(run.x, run.z).length(), 0.5), run.y, size + 0.25)
	return VoxelForgeBrush.wedge((from + top) / 2.0, extent).turned(_heading(run))


## The turn that takes +X along a direction, as seen from above.
func _heading(direction: Vector3) -> Basis:
	return Basis(Vector3.UP, atan2(-direction.z, direction.x))


func _paste(point: Vector3) -> VoxelForgeBrush:
	var brush := VoxelForgeBrush.paste(clipboard, point + clipboard_lift * Vector3.UP)
	brush.material = material
	brush.substitute = ores
	return brush.turned(_turn())
