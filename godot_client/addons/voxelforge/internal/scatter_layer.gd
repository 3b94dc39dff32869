@tool
extends "tile_layer.gd"
## The tiles' instances, with a batch for each layer of each tile.

const Batch := preload("scatter_batch.gd")

## In metres. By default, a layer whose instances are shorter than this casts no shadows.
const MIN_SHADOW_HEIGHT := 1.0

var draws := true

## In the order of the world's layers. Each has a mesh.
var _scatters: Array[VoxelForgeScatter] = []
## The largest scale of any instance so far. It bounds how far from a ray `pick` must search.
var _max_scale := 0.0


## Sets up a world's scatter layers, which apply to the tiles that arrive from now on.
func dress(world: VoxelForgeWorld, chosen: Array[VoxelForgeScatter]) -> void:
	var by_name: Dictionary[StringName, VoxelForgeScatter] = {}
	for scatter in chosen:
		if scatter != null and world.scatter_layers.has(scatter.layer_name):
			by_name[scatter.layer_name] = scatter.duplicate()
		elif scatter != null:
			push_warning("VoxelForge: the world has no scatter layer \"%s\"" % scatter.layer_name)
	_scatters = []
	for layer: VoxelForgeWorld.ScatterLayer in world.scatter_layers.values():
		var scatter: VoxelForgeScatter = by_name.get(layer.name)
		if scatter == null:
			scatter = VoxelForgeScatter.new()
			scatter.layer_name = layer.name
			scatter.casts_shadows = layer.height >= MIN_SHADOW_HEIGHT
		if scatter.mesh == null:
			scatter.mesh = layer.mesh
		_scatters.append(scatter)


## Makes an instance from an entry of a group's `removed_instances`.
func read_instance(fields: Dictionary) -> VoxelForgeInstance:
	var rows: PackedFloat32Array = fields["transform"]
	var instance := VoxelForgeInstance.new()
	instance.id = fields["id"]
	instance.scatter = _scatters[fields["layer"]]
	instance.layer = instance.scatter.layer_name
	instance.anchor_voxels = fields["anchor"]
	instance.transform = _space.transform_at(instance.anchor_voxels) * Batch.transform_in(rows, 0)
	return instance


## The shown instances whose anchors are in the bounds. An empty list of names means every layer.
func find(bounds: AABB, names: Array[StringName]) -> Array[VoxelForgeInstance]:
	var found: Array[VoxelForgeInstance] = []
	for batch in _batches_near(bounds, names):
		batch.collect(bounds, _space, found)
	return found


## The first instance whose box a segment meets, or null.
func pick(from: Vector3, to: Vector3, names: Array[StringName]) -> VoxelForgeInstance:
	var nearest: VoxelForgeInstance
	var end := to
	for scatter in _scatters:
		if not (names.is_empty() or scatter.layer_name in names):
			continue
		var box := _box_of(scatter)
		var reach := _max_scale * box.position.abs().max(box.end.abs()).length()
		var around := AABB(from, Vector3.ZERO).expand(end).grow(reach)
		for instance in find(around, [scatter.layer_name]):
			var inverse := instance.transform.affine_inverse()
			var hit: Variant = box.intersects_segment(inverse * from, inverse * end)
			if hit != null:
				var local: Vector3 = hit
				end = instance.transform * local
				nearest = instance
	return nearest


func _build(key: Vector4i, content: Array) -> Node3D:
	var previous: Stand = shown.get(key)
	if previous != null and previous.instances_hash == content[0]:
		return previous
	var stand := Stand.new()
	stand.instances_hash = content[0]
	for fields: Dictionary in content.slice(1):
		var largest: float = fields["max_scale"]
		_max_scale = maxf(_max_scale, largest)
		stand.add_child(Batch.new(fields, _scatters[fields["layer"]], draws, key.w == 0))
	return stand


func _switch(node: Node3D, is_on: bool) -> void:
	for batch: Batch in node.get_children():
		batch.switch(is_on)


func _batches_near(bounds: AABB, names: Array[StringName]) -> Array[Batch]:
	var batches: Array[Batch] = []
	var box := _space.box_to_voxels(bounds)
	var low := Vector3(box[0], box[1], box[2]) / Space.TILE_VOXELS
	var tiles := AABB(low, Vector3(box[3], box[4], box[5]) / Space.TILE_VOXELS - low).grow(0.1)
	for key in shown:
		var width := 1 << key.w
		if tiles.intersects(AABB(Vector3(key.x, key.y, key.z) * width, Vector3.ONE * width)):
			for batch: Batch in shown[key].get_children():
				if names.is_empty() or batch.scatter.layer_name in names:
					batches.append(batch)
	return batches


## The box that `pick` tests. It prefers the collision shape to the mesh: a tree's shape is only its
## trunk, so the ground under its crown can still be aimed at.
func _box_of(scatter: VoxelForgeScatter) -> AABB:
	if scatter.shape == null:
		return scatter.mesh.get_aabb()
	var box := scatter.shape.get_debug_mesh().get_aabb()
	return AABB(box.position + scatter.shape_offset, box.size)


## The batches of one tile.
class Stand:
	extends Node3D

	var instances_hash := 0
