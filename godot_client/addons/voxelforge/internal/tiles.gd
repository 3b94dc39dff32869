@tool
extends Node3D
## All the layers of an open world. It builds each group within the frames' budgets, and then shows
## it in every layer at once, so that the terrain never has a crack and always collides as it looks.

signal instance_removed(instance: VoxelForgeInstance)
signal piece_fell(piece: VoxelForgePiece)

const Client := preload("client.gd")
const CollisionLayer := preload("collision_layer.gd")
const Debris := preload("debris.gd")
const MeshLayer := preload("mesh_layer.gd")
const ScatterLayer := preload("scatter_layer.gd")
const Space := preload("space.gd")
const TerrainMaterial := preload("../surfaces/terrain_material.gd")
const TileLayer := preload("tile_layer.gd")
const WaterLayer := preload("water_layer.gd")
const WaterMaterial := preload("../surfaces/water_material.gd")

var draws: bool
var collision: CollisionLayer
var scatter: ScatterLayer
var debris: Debris

var _terrain: VoxelForgeTerrain
var _space: Space
var _layers: Array[TileLayer] = []
var _material: TerrainMaterial
var _water_material: WaterMaterial
var _group := {}


func _init(terrain: VoxelForgeTerrain, client: Client, space: Space, is_drawn: bool) -> void:
	name = "Tiles"
	draws = is_drawn
	_terrain = terrain
	_space = space
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	if draws:
		var material := terrain.material_override
		if material == null:
			_material = TerrainMaterial.new()
			material = _material
		var products: Array[String] = ["ground", "ground_seams"]
		if terrain.draw_sky_caps:
			products.append_array(["ceiling", "ceiling_seams"])
		for product in products:
			var layer := MeshLayer.new(product, client, space)
			layer.material = material
			_layers.append(layer)
	if draws and terrain.draw_water:
		var water := WaterLayer.new("water", client, space)
		water.material = terrain.water_material
		if water.material == null:
			_water_material = WaterMaterial.new()
			water.material = _water_material
		_layers.append(water)
	scatter = ScatterLayer.new("scatter", client, space)
	scatter.draws = draws and terrain.draw_scatter
	_layers.append(scatter)
	# The collision layer comes last, because its commit emits a signal.
	collision = CollisionLayer.new("collision", client, space)
	collision.layers = terrain.collision_layer
	collision.physics_material = terrain.physics_material
	_layers.append(collision)
	for layer in _layers:
		add_child(layer)
	debris = Debris.new(terrain, space, collision)
	add_child(debris)
	set_notify_transform(true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_ENTER_TREE:
		_anchor_textures()


## Gives the materials of a world their textures, and its scatter layers their meshes.
func dress(world: VoxelForgeWorld) -> void:
	scatter.dress(world, _terrain.scatter)
	if _material != null:
		_material.dress(world, _terrain.surfaces, _terrain.texture_size, self)


## Starts building the group that was polled last. No other event may be polled until the group is
## in place.
func begin(group: Dictionary) -> void:
	_group = group
	for layer in _layers:
		layer.begin()


## Returns true if all is done, with time to spare for another event. It always makes some progress.
func work_until(deadline_usec: int) -> bool:
	for layer in _layers:
		while layer.step():
			if Time.get_ticks_usec() >= deadline_usec:
				return false
	if _group.is_empty():
		return true
	var group := _group
	_group = {}
	for layer in _layers:
		layer.commit(group)
	_announce_losses(group)
	return Time.get_ticks_usec() < deadline_usec and not is_queued_for_deletion()


func clear() -> void:
	_group = {}
	debris.clear()
	for layer in _layers:
		layer.clear()


## Switches everything off at once, and frees it at the end of the frame.
func discard() -> void:
	clear()
	queue_free()


## Follows a shift of the origin.
func shift(offset: Vector3) -> void:
	debris.shift(offset)
	for layer in _layers:
		layer.place_all()
	_anchor_textures()


## Emits the group's removed instances and fallen pieces. It checks before each that the world is
## still open, since any signal's handler may close it.
func _announce_losses(group: Dictionary) -> void:
	for fields: Dictionary in group["removed_instances"]:
		if not is_queued_for_deletion():
			instance_removed.emit(scatter.read_instance(fields))
	for fields: Dictionary in group["pieces"]:
		if not is_queued_for_deletion():
			_let_fall(VoxelForgePiece.new(fields, _space, _terrain.world))


func _let_fall(piece: VoxelForgePiece) -> void:
	if _material != null:
		piece.material = _material.for_piece(_space, piece.transform)
	elif draws:
		piece.material = _terrain.material_override
	if draws and _terrain.drop_pieces and not Engine.is_editor_hint():
		var body := piece.make_body()
		if body != null:
			body.physics_material_override = _terrain.physics_material
			debris.add(body)
	piece_fell.emit(piece)


func _anchor_textures() -> void:
	if _material != null:
		_material.anchor(_space)
	if _water_material != null:
		_water_material.anchor(_space)
