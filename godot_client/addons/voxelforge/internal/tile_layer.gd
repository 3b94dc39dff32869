@tool
extends Node3D
## One product of the tiles, such as their ground or their collision, with a child for each tile.
##
## A group's nodes are built switched off, a step at a time, and then take the place of the old ones
## all at once. A subclass says how to build a node and how to switch it.

const Client := preload("client.gd")
const Space := preload("space.gd")

## The nodes that are switched on, by the keys of their tiles.
var shown: Dictionary[Vector4i, Node3D] = {}

var _product: String
var _client: Client
var _space: Space
var _keys_to_build: Array = []
var _built: Dictionary[Vector4i, Node3D] = {}
var _retired: Array[Node3D] = []


func _init(product: String, client: Client, space: Space) -> void:
	name = product
	_product = product
	_client = client
	_space = space


## Starts on the group that was polled last.
func begin() -> void:
	_keys_to_build = _client.invoke(&"list_product", [_product])


## Does a small part of the work that is left, or returns false if there is none.
func step() -> bool:
	if not _retired.is_empty():
		var node: Node3D = _retired.pop_back()
		node.free()
	elif _built.size() < _keys_to_build.size():
		var key: Vector4i = _keys_to_build[_built.size()]
		var content: Array = _client.invoke(&"read_product", [_product, _built.size()])
		var node := _build(key, content)
		node.position = _space.tile_position(key)
		_built[key] = node
		if node != shown.get(key):
			add_child(node)
	else:
		return false
	return true


func commit(group: Dictionary) -> void:
	for key: Vector4i in _replaced_keys(group):
		if shown.has(key) and shown[key] != _built.get(key):
			_switch(shown[key], false)
			_retired.append(shown[key])
			shown.erase(key)
	for key in _built:
		_switch(_built[key], true)
	shown.merge(_built)
	_built.clear()
	_keys_to_build = []


func clear() -> void:
	for node: Node3D in get_children():
		_switch(node, false)
	_retired.assign(get_children())
	shown.clear()
	_built.clear()
	_keys_to_build = []


## Moves each node to its tile's position after the origin has shifted.
func place_all() -> void:
	for nodes: Dictionary[Vector4i, Node3D] in [shown, _built]:
		for key in nodes:
			nodes[key].position = _space.tile_position(key)
			nodes[key].force_update_transform()


func _replaced_keys(group: Dictionary) -> Array:
	return group["tiles"] + group["removed"]


## Builds a tile's node. It may return the node that the tile already shows, which is then kept.
func _build(_key: Vector4i, _content: Array) -> Node3D:
	return null


func _switch(_node: Node3D, _is_on: bool) -> void:
	pass
