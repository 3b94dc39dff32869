@tool
extends "tile_layer.gd"
## The collision of the level-0 tiles: a static body for each, with a shape for each of its octants.
##
## A body is switched off by removing it from every physics layer. It stays in the physics space,
## since some engines build a shape only once its body is there. Shapes cost more than everything
## else that the addon does, so a body gets them only once `want` has asked for its tile.

signal changed(bounds: AABB)

const MAX_BODIES_TO_WAKE := 256
const WORLD_LIMIT_VOXELS := 4_000_000.0

var layers := 1
var physics_material: PhysicsMaterial

## The level-0 tiles that are in place, including those that have no surface.
var _present: Dictionary[Vector4i, bool] = {}
var _wanted: Dictionary[Vector4i, bool] = {}
var _wanted_ranges: Array[Vector3i] = []
## The bodies that are wanted but still lack shapes. A group is committed only when this is empty.
var _unfinished: Array[TileBody] = []
var _bounds_to_wake: Array[AABB] = []


## Wakes the rigid bodies in replaced tiles, since a sleeping body does not notice that its ground
## has gone.
func _physics_process(_delta: float) -> void:
	for bounds in _bounds_to_wake:
		var box := BoxShape3D.new()
		box.size = bounds.size
		var query := PhysicsShapeQueryParameters3D.new()
		query.shape = box
		query.transform.origin = bounds.get_center()
		query.exclude = _bodies_in(bounds)
		for hit in get_world_3d().direct_space_state.intersect_shape(query, MAX_BODIES_TO_WAKE):
			if hit["collider"] is RigidBody3D:
				var body: RigidBody3D = hit["collider"]
				body.sleeping = false
	_bounds_to_wake.clear()


## Sets where the terrain should collide. Each box is as `Space.box_to_voxels` gives it.
func want(boxes: Array[PackedFloat64Array]) -> void:
	var ranges: Array[Vector3i] = []
	for box in boxes:
		ranges.append_array(_tile_range(box))
	if ranges == _wanted_ranges:
		return
	_wanted_ranges = ranges
	_wanted.clear()
	for index in range(0, ranges.size(), 2):
		for key in _keys_between(ranges[index], ranges[index + 1]):
			_wanted[key] = true
			for body: TileBody in [shown.get(key), _built.get(key)]:
				if body != null and not body.is_whole():
					_unfinished.append(body)


## Whether every tile that meets a box is in place, with its shapes.
func covers(box: PackedFloat64Array) -> bool:
	var corners := _tile_range(box)
	if corners.is_empty():
		return false
	for z in range(corners[0].z, corners[1].z + 1):
		for y in range(corners[0].y, corners[1].y + 1):
			for x in range(corners[0].x, corners[1].x + 1):
				var key := Vector4i(x, y, z, 0)
				var body: TileBody = shown.get(key)
				if not _present.has(key) or (body != null and not body.is_whole()):
					return false
	return true


func step() -> bool:
	while not _unfinished.is_empty():
		if _unfinished[-1].add_next_shape():
			return true
		_unfinished.pop_back()
	return super()


func commit(group: Dictionary) -> void:
	var touched: Array[AABB] = []
	for key: Vector4i in group["tiles"]:
		if key.w != 0:
			continue
		if shown.has(key):
			_bounds_to_wake.append(_space.tile_bounds(key))
		if shown.has(key) or _built.has(key):
			touched.append(_space.tile_bounds(key))
		_present[key] = true
	for key: Vector4i in group["removed"]:
		_present.erase(key)
	super(group)
	if not touched.is_empty():
		var bounds := touched[0]
		for tile in touched:
			bounds = bounds.merge(tile)
		changed.emit(bounds)


func clear() -> void:
	_present.clear()
	_unfinished.clear()
	super()


func _build(key: Vector4i, octants: Array) -> Node3D:
	var previous: TileBody = shown.get(key)
	var body := TileBody.new(octants, previous)
	body.physics_material_override = physics_material
	# A tile that had shapes gets them again even if it is no longer wanted, since something may be
	# resting on it.
	if _wanted.has(key) or (previous != null and previous.is_whole()):
		_unfinished.append(body)
	return body


func _switch(node: Node3D, is_on: bool) -> void:
	(node as TileBody).collision_layer = layers if is_on else 0


## The first and last tile that a box meets, or neither if it reaches out of the world.
func _tile_range(box: PackedFloat64Array) -> Array[Vector3i]:
	var first := Vector3i.ZERO
	var last := Vector3i.ZERO
	for axis in 3:
		if not (-WORLD_LIMIT_VOXELS <= box[axis] and box[axis + 3] <= WORLD_LIMIT_VOXELS):
			return []
		first[axis] = floori(box[axis] / Space.TILE_VOXELS)
		last[axis] = maxi(first[axis], ceili(box[axis + 3] / Space.TILE_VOXELS) - 1)
	return [first, last]


func _keys_between(first: Vector3i, last: Vector3i) -> Array[Vector4i]:
	var keys: Array[Vector4i] = []
	for z in range(first.z, last.z + 1):
		for y in range(first.y, last.y + 1):
			for x in range(first.x, last.x + 1):
				keys.append(Vector4i(x, y, z, 0))
	return keys


## The terrain's own bodies near the bounds. Excluding them from a query saves testing their
## triangles.
func _bodies_in(bounds: AABB) -> Array[RID]:
	var bodies: Array[RID] = []
	var near := bounds.grow(bounds.get_longest_axis_size() * 1.5)
	for node: TileBody in shown.values():
		if near.has_point(node.global_position):
			bodies.append(node.get_rid())
	return bodies


class TileBody:
	extends StaticBody3D

	## The shape of each octant, or null for an octant that has no triangles.
	var shapes: Array[ConcavePolygonShape3D] = []

	var _octants: Array
	var _previous_shapes: Array[ConcavePolygonShape3D] = []

	func _init(octants: Array, previous: TileBody) -> void:
		collision_layer = 0
		collision_mask = 0
		_octants = octants
		if previous != null and previous.is_whole():
			_previous_shapes = previous.shapes

	func is_whole() -> bool:
		return _octants.is_empty()

	## Adds the next octant's shape, or returns false if the body has all its shapes. It reuses the
	## shape from the tile's previous body if the triangles are the same.
	func add_next_shape() -> bool:
		if is_whole():
			return false
		var faces: PackedVector3Array = _octants.pop_front()
		var shape: ConcavePolygonShape3D = null
		if not faces.is_empty():
			shape = null if _previous_shapes.is_empty() else _previous_shapes[shapes.size()]
			if shape == null or shape.get_faces() != faces:
				shape = ConcavePolygonShape3D.new()
				shape.set_faces(faces)
			shape_owner_add_shape(create_shape_owner(self), shape)
		shapes.append(shape)
		if is_whole():
			_previous_shapes = []
			# Godot Physics would otherwise hide the new shapes from queries until its next step.
			set_collision_layer(collision_layer)
		return true
