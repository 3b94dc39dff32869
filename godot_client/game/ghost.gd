extends Node3D
## Shows a brush's shape at once and, when it has come to rest, what the world says it would do.

## The preview is null while there is none for the brush that is shown.
signal priced(preview: VoxelForgePreview)

const Operation := VoxelForgeBrush.Operation
const Shape := VoxelForgeBrush.Shape

const RESTING_MILLISECONDS := 100
const BUILDING := Color(0.45, 0.75, 1.0)
const DIGGING := Color(1.0, 0.45, 0.8)

@export var terrain: VoxelForgeTerrain
@export var result_material: ShaderMaterial

## The properties of the brush that is shown, for noticing when it changes.
var _shown := []
## When to ask for the shown brush's preview, or infinity if that has been done.
var _due_milliseconds := INF

@onready var _shape: MeshInstance3D = $Shape
@onready var _result: Node3D = $Result


func _ready() -> void:
	terrain.collision_changed.connect(_forget.unbind(1))


## Whether a point is in the box around a brush's shape, or a body's width from it.
static func holds(brush: VoxelForgeBrush, point: Vector3) -> bool:
	var size := _size_of(brush)
	return AABB(-size / 2.0, size).grow(0.35).has_point(point * _transform_of(brush))


## With null, it shows nothing.
func show_brush(brush: VoxelForgeBrush, options: Dictionary, is_priced: bool) -> void:
	visible = brush != null
	var traits := [] if brush == null else [
		brush.shape, brush.operation, brush.material, brush.prefab, options, is_priced,
		_size_of(brush), _transform_of(brush).basis, brush.position.snappedf(0.01),
	]
	if traits != _shown:
		_forget()
		_shown = traits
		if visible:
			_shape.mesh = _mesh_of(brush)
			_shape.global_transform = _transform_of(brush)
	if visible and is_priced and Time.get_ticks_msec() >= _due_milliseconds:
		_due_milliseconds = INF
		_ask(brush, options)


func _forget() -> void:
	_shown = []
	_due_milliseconds = Time.get_ticks_msec() + RESTING_MILLISECONDS
	for tile in _result.get_children():
		tile.free()
	priced.emit(null)


func _ask(brush: VoxelForgeBrush, options: Dictionary) -> void:
	var can_dig := brush.operation not in [Operation.ADD_ROCK, Operation.PAINT]
	if can_dig and "preview" not in terrain.world.scopes:
		return
	var asked := _shown
	var preview := terrain.preview_edit([brush], options, true)
	await preview.finished
	if not is_same(asked, _shown):
		return
	var bounds := _transform_of(brush).scaled_local(_size_of(brush) / 2.0 + 0.1 * Vector3.ONE)
	result_material.set_shader_parameter(&"to_brush", bounds.affine_inverse())
	result_material.set_shader_parameter(&"is_round", brush.shape not in [Shape.BOX, Shape.WEDGE])
	result_material.set_shader_parameter(&"tint", BUILDING if preview.dug.is_empty() else DIGGING)
	for index in preview.meshes.size():
		var tile := MeshInstance3D.new()
		tile.mesh = preview.meshes[index]
		tile.material_override = result_material
		tile.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		_result.add_child(tile)
		tile.global_transform = preview.transforms[index]
	priced.emit(preview)


## The game's cylinders and cones all stand upright.
static func _size_of(brush: VoxelForgeBrush) -> Vector3:
	match brush.shape:
		Shape.SPHERE:
			return 2.0 * brush.radius * Vector3.ONE
		Shape.CYLINDER, Shape.CONE:
			return Vector3(2.0 * brush.radius, brush.end.y - brush.position.y, 2.0 * brush.radius)
	return brush.size


static func _transform_of(brush: VoxelForgeBrush) -> Transform3D:
	var has_ends := brush.shape in [Shape.CYLINDER, Shape.CONE]
	return Transform3D(brush.rotation, brush.position.lerp(brush.end, 0.5 if has_ends else 0.0))


func _mesh_of(brush: VoxelForgeBrush) -> Mesh:
	var size := _size_of(brush)
	match brush.shape:
		Shape.SPHERE:
			var ball := SphereMesh.new()
			ball.radius = brush.radius
			ball.height = size.y
			return ball
		Shape.CYLINDER, Shape.CONE:
			var pillar := CylinderMesh.new()
			pillar.bottom_radius = brush.radius
			pillar.top_radius = brush.radius if brush.shape == Shape.CYLINDER else 0.0
			pillar.height = size.y
			return pillar
		Shape.WEDGE:
			var ramp := PrismMesh.new()
			ramp.left_to_right = 1.0
			ramp.size = size
			return ramp
	var block := BoxMesh.new()
	block.size = size
	return block
