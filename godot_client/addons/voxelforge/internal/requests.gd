@tool
extends RefCounted
## Sends requests, and matches each answer to its request.

const Client := preload("client.gd")
const EditFields := preload("edit_fields.gd")
const Space := preload("space.gd")

var _client: Client
var _space: Space
## Edits are answered in the order of submission.
var _edits: Array[VoxelForgeEdit] = []
var _queries: Dictionary[int, VoxelForgeRequest] = {}
var _waits: Dictionary[int, VoxelForgeWait] = {}
var _watches: Dictionary[int, VoxelForgePathWatch] = {}


func _init(client: Client, space: Space) -> void:
	_client = client
	_space = space


func submit(
		brushes: Array[VoxelForgeBrush], options: Dictionary, world: VoxelForgeWorld
) -> VoxelForgeEdit:
	var fields := _describe(brushes, options, world)
	return _track_edit(null) if fields.is_empty() else edit(&"submit", [fields])


func predict(
		brushes: Array[VoxelForgeBrush], options: Dictionary, world: VoxelForgeWorld
) -> String:
	var fields := _describe(brushes, options, world)
	var id: Variant = null if fields.is_empty() else _client.invoke(&"predict", [fields])
	return "" if id == null else id


func preview(
		brushes: Array[VoxelForgeBrush], options: Dictionary, with_tiles: bool,
		world: VoxelForgeWorld
) -> VoxelForgePreview:
	var request := VoxelForgePreview.new()
	var fields := _describe(brushes, options, world)
	if not fields.is_empty():
		return _query(request, &"preview_edit", [fields, with_tiles])
	request._fail(_client.last_error)
	return request


func copy(centre: Vector3, size: Vector3) -> VoxelForgeCopy:
	var request := VoxelForgeCopy.new(_space.to_voxels(centre), Space.size_to_voxels(size))
	return _query(request, &"copy_terrain", [request._low_voxels, request._high_voxels])


func upload(prefab: VoxelForgePrefab) -> VoxelForgeEdit:
	if prefab != null and prefab.get_error().is_empty():
		return edit(&"upload_stamp", [prefab.stamp])
	return refuse(prefab.get_error() if prefab else "The prefab is null")


## Reports a problem, and returns an edit that fails with it and is never sent.
func refuse(problem: String) -> VoxelForgeEdit:
	_client.fail(problem)
	return _track_edit(null)


func edit(method: StringName, arguments: Array) -> VoxelForgeEdit:
	return _track_edit(_client.invoke(method, arguments))


func cast_ray(from: Vector3, direction: Vector3, max_distance: float) -> VoxelForgeRay:
	var reach := max_distance / Space.METRES_PER_VOXEL
	var arguments := [_space.to_voxels(from), _space.direction_to_voxels(direction), reach]
	return _query(VoxelForgeRay.new(), &"cast_ray", arguments)


func find_spawns(place: Dictionary, count: int, radius: float) -> VoxelForgeSpawns:
	var fields := place.merged({"count": count, "radius": radius / Space.METRES_PER_VOXEL})
	return _query(VoxelForgeSpawns.new(), &"find_spawns", [fields])


func sample(points: PackedVector3Array, with_materials: bool) -> VoxelForgeSamples:
	var voxels := PackedFloat64Array()
	for point in points:
		voxels.append_array(_space.to_voxels(point))
	var samples := VoxelForgeSamples.new()
	samples._has_materials = with_materials
	return _query(samples, &"sample_points", [voxels, with_materials])


func find_path(from: Vector3, to: Vector3, agent: String, route_id: String) -> VoxelForgePath:
	var fields := _path_fields(from, to, agent).merged({"route_id": route_id})
	return _query(VoxelForgePath.new(), &"find_path", [fields])


func watch_path(from: Vector3, to: Vector3, agent: String) -> VoxelForgePathWatch:
	var watch := VoxelForgePathWatch.new()
	var number: Variant = _client.invoke(&"watch_path", [_path_fields(from, to, agent)])
	if number == null:
		watch._fail(_client.last_error)
	else:
		_watches[number] = watch
	return watch


func cancel_watch(watch: VoxelForgePathWatch, reason: String) -> void:
	var number: Variant = _watches.find_key(watch)
	if number != null:
		_watches.erase(number)
		watch._fail(reason)
		if _client.is_open():
			_client.invoke(&"cancel_path_watch", [number])


func change_path(event: Dictionary, world: VoxelForgeWorld) -> void:
	var watch: VoxelForgePathWatch = _watches.get(event["number"])
	# A cancelled watch's path may already have been on its way.
	if watch == null:
		return
	if event["path"]:
		watch._change(event, _space, world)
	else:
		_watches.erase(event["number"])
		watch._finish(event, _space, world)


func wait_for_tiles(bounds: AABB, sequence: int) -> VoxelForgeWait:
	var wait := VoxelForgeWait.new(_space.box_to_voxels(bounds))
	_start_wait(wait, sequence)
	return wait


func awaited_boxes() -> Array[PackedFloat64Array]:
	var boxes: Array[PackedFloat64Array] = []
	for wait: VoxelForgeWait in _waits.values():
		boxes.append(wait._box_voxels)
	return boxes


func cancel_wait(wait: VoxelForgeWait, reason: String) -> void:
	var number: Variant = _waits.find_key(wait)
	if number != null:
		_waits.erase(number)
		wait._fail(reason)
		if _client.is_open():
			_client.invoke(&"cancel_wait", [number])


func cancel_waits(reason: String) -> void:
	for wait: VoxelForgeWait in _waits.values():
		cancel_wait(wait, reason)


## Restarts every wait after a reset, without its sequence, which referred to the old log.
func renew_waits() -> void:
	var old := _waits
	_waits = {}
	for number in old:
		_client.invoke(&"cancel_wait", [number])
		_start_wait(old[number], 0)


func answer(event: Dictionary, world: VoxelForgeWorld) -> void:
	var request: VoxelForgeRequest
	if event["kind"] == "edit_finished":
		request = _edits.pop_front()
	else:
		var pending: Dictionary = _queries
		if event["kind"] == "tiles_ready":
			pending = _waits
		request = pending.get(event["number"])
		pending.erase(event["number"])
	# A cancelled wait's answer may already have been on its way.
	if request != null:
		request._finish(event, _space, world)


func abandon(reason: String) -> void:
	cancel_waits(reason)
	for request: VoxelForgeRequest in _queries.values() + _edits + _watches.values():
		request._fail(reason)
	_watches.clear()
	_edits.clear()
	_queries.clear()


## The fields of the C API's VfEdit, or none after reporting what is wrong.
func _describe(
		brushes: Array[VoxelForgeBrush], options: Dictionary, world: VoxelForgeWorld
) -> Dictionary:
	var described := EditFields.new(brushes, options, _space, world)
	if described.problem.is_empty():
		return described.fields
	_client.fail(described.problem)
	return {}


func _path_fields(from: Vector3, to: Vector3, agent: String) -> Dictionary:
	return {"from": _space.to_voxels(from), "to": _space.to_voxels(to), "agent": agent}


func _track_edit(request_id: Variant) -> VoxelForgeEdit:
	var request := VoxelForgeEdit.new()
	if request_id == null:
		request._fail(_client.last_error)
	else:
		request.request_id = request_id
		_edits.append(request)
	return request


func _query(request: VoxelForgeRequest, method: StringName, arguments: Array) -> VoxelForgeRequest:
	var number: Variant = _client.invoke(method, arguments)
	if number == null:
		request._fail(_client.last_error)
	else:
		_queries[number] = request
	return request


func _start_wait(wait: VoxelForgeWait, sequence: int) -> void:
	var box := wait._box_voxels
	var number: Variant = _client.invoke(&"await_tiles", [box.slice(0, 3), box.slice(3), sequence])
	if number == null:
		wait._fail(_client.last_error)
	else:
		_waits[number] = wait
