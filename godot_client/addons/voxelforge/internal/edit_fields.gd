@tool
extends RefCounted
## Turns an edit's brushes and options into the fields of the C API's VfEdit.

const Space := preload("space.gd")

const OPTIONS: Array[String] = [
	"author", "metadata", "request_id", "automatic", "power", "max_added", "max_dug", "collapse",
]
const YIELD_UNITS_PER_CUBIC_METRE := 8.0 / Space.METRES_PER_VOXEL ** 3
## More than any edit moves.
const MAX_CUBIC_METRES := 1e12

var fields := {}
## What is wrong, or empty. The library checks the rest.
var problem := ""

var _space: Space
var _world: VoxelForgeWorld


func _init(
		brushes: Array[VoxelForgeBrush], options: Dictionary, space: Space, world: VoxelForgeWorld
) -> void:
	_space = space
	_world = world
	fields["collapse"] = 1 if brushes.all(_is_digging) else 0
	for key: Variant in options:
		_take_option(str(key), options[key])
	fields["brushes"] = brushes.map(_describe_brush)


## Whether a brush digs, which decides if the edit collapses loose rock by default. Rock that is
## added, pasted or healed may be meant to float, so those brushes do not count.
func _is_digging(brush: VoxelForgeBrush) -> bool:
	if brush == null:
		return false
	match brush.operation:
		VoxelForgeBrush.Operation.ERODE:
			return brush.distance > 0.0
		VoxelForgeBrush.Operation.DENSITY_OFFSET:
			return brush.strength < 0.0
		VoxelForgeBrush.Operation.FLATTEN:
			return brush.direction != VoxelForgeBrush.Direction.UP
	return brush.operation in [VoxelForgeBrush.Operation.CARVE, VoxelForgeBrush.Operation.SMOOTH]


func _take_option(key: String, value: Variant) -> void:
	match key:
		"author", "metadata", "request_id":
			fields[key] = str(value)
		"automatic":
			fields["kind"] = 1 if value else 0
		"collapse":
			fields[key] = 1 if value else 0
		"power":
			fields[key] = _amount(key, value)
		"max_added", "max_dug":
			fields[key] = _describe_caps(key, value)
		_:
			problem = "An edit has no option \"%s\", only %s" % [key, ", ".join(OPTIONS)]


func _describe_caps(key: String, volumes: Variant) -> Array[Dictionary]:
	var caps: Array[Dictionary] = []
	if volumes is not Dictionary:
		problem = "The option %s must be a dictionary of cubic metres by material" % key
		return caps
	for material: Variant in volumes:
		var volume := _amount("%s.%s" % [key, material], volumes[material])
		var units := floori(minf(volume, MAX_CUBIC_METRES) * YIELD_UNITS_PER_CUBIC_METRE)
		caps.append({"material": _material_id(str(material)), "units": units})
	return caps


func _describe_brush(brush: VoxelForgeBrush) -> Dictionary:
	if brush == null:
		problem = "A brush is null"
		return {}
	if not (brush.rotation.is_finite() and brush.rotation.is_conformal()
			and absf(brush.rotation.determinant() - 1.0) < 0.001):
		problem = "A brush's rotation must be finite, and neither scale nor mirror"
		return {}
	var described := {
		"shape": brush.shape,
		"operation": brush.operation,
		"material": 0 if brush.material.is_empty() else _material_id(brush.material),
		"a": _space.to_voxels(brush.position),
		"b": _space.to_voxels(brush.end),
		"radius": brush.radius / Space.METRES_PER_VOXEL,
		"strength": brush.strength,
		"falloff": brush.falloff / Space.METRES_PER_VOXEL,
		"rotation": _space.rotation_to_degrees(brush.rotation),
		"roughness": brush.roughness / Space.METRES_PER_VOXEL,
		"plane_point": _space.to_voxels(brush.plane_point),
		"plane_normal": _space.direction_to_voxels(brush.plane_normal),
		"distance": brush.distance / Space.METRES_PER_VOXEL,
		"direction": brush.direction,
		"layer": String(brush.layer),
		"spare": PackedByteArray(brush.spare.map(_material_id)),
		"substitute": PackedByteArray(brush.substitute.map(_material_id)),
	}
	if brush.shape in [VoxelForgeBrush.Shape.BOX, VoxelForgeBrush.Shape.WEDGE]:
		described["b"] = Space.size_to_voxels(brush.size / 2.0)
	if not brush.end_radius < 0.0:
		described["end_radius"] = brush.end_radius / Space.METRES_PER_VOXEL
	if brush.operation == VoxelForgeBrush.Operation.PLANT:
		described["scale"] = brush.scale
		# The library would treat 0 as a request for the default scale.
		if brush.scale == 0.0:
			problem = "A planting's scale must be above 0"
	if brush.operation == VoxelForgeBrush.Operation.PASTE:
		if brush.prefab == null or not brush.prefab.get_error().is_empty():
			problem = brush.prefab.get_error() if brush.prefab else "A paste has no prefab"
		else:
			described["asset"] = brush.prefab._asset
	return described


func _amount(option: String, value: Variant) -> float:
	if (value is float or value is int) and value >= 0:
		return value
	problem = "The option %s must be a number from 0, not %s" % [option, var_to_str(value)]
	return 0.0


func _material_id(material: StringName) -> int:
	if _world != null and _world.materials.has(material):
		return _world.materials[material].id
	var cause := "is not in the world" if _world else "is not known before joining"
	problem = "The material \"%s\" %s" % [material, cause]
	return 0
