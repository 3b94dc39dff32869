@tool
@icon("terrain.svg")
class_name VoxelForgeTerrain
extends Node3D
## A VoxelForge world that can be walked on and dug, from a server or from a save on this machine.
##
## Terrain is kept around each [VoxelForgeViewer], or around the camera if there is none. The world
## lies below this node, which may be moved and turned but not scaled. Positions and directions are
## global, lengths are in metres, and volumes in cubic metres.
## [br][br]
## A method that asks something of the world returns a [VoxelForgeRequest]:
## [codeblock]
## var edit := terrain.carve(hit_position, 0.8)
## await edit.finished
## gold += edit.dug.get(&"gold_ore", 0.0)
## [/codeblock]

## The connection's [member state] has changed. The reason is empty if all is well.
signal state_changed(state: State, reason: String)
## Something went wrong, which is also in the engine's log. An edit that the world refuses is no
## error: see [member VoxelForgeEdit.outcome].
signal error_occurred(message: String)
## [member world] is known. This is emitted before the first tile, and again after
## [signal world_reset].
signal joined
## The world file has changed, and [member world] is new. The tiles that differ follow.
signal revised
## The server now holds another world, or a restored one. The terrain is cleared and loaded again.
signal world_reset(reason: String)
## The whole view is in place, with every edit up to [param sequence].
signal view_completed(sequence: int)
## The collision within [param bounds] has been replaced, by the world's or by a prediction.
signal collision_changed(bounds: AABB)
## An edit by any author has undermined, buried or harvested an instance in view. The instance
## disappeared in this frame.
signal instance_removed(instance: VoxelForgeInstance)
## An edit by any author has cut rock loose in the finest tiles. The hole that the piece leaves
## appeared in this frame.
signal piece_fell(piece: VoxelForgePiece)
## An edit that was submitted through this node has finished, in whichever way.
signal edit_finished(edit: VoxelForgeEdit)
## It is time to fetch another token and pass it to [method set_token].
signal token_expiring(seconds_left: float)
## The server has taken a new token, and [member world] has its author, scopes, power and area.
signal token_accepted
## The scene has moved by [param offset]. Add it to any position that you keep in a variable.
signal origin_shifted(offset: Vector3)

## Where the world comes from.
enum Source {
	OFFLINE, ## [member world_file] and [member save_directory], with no other process.
	SERVER, ## The server at [member address].
}

## Who makes the meshes. Both modes give the same ones.
enum Mode {
	STREAMED, ## The world's owner sends them.
	LOCAL, ## This client. It needs the scope snapshot.
}

## The state of the connection.
enum State {
	CLOSED, ## Before [method open], or after [method close].
	CONNECTED, ## The world answers.
	RECONNECTING, ## The server cannot be reached. The terrain stays, and edits wait.
	NEEDS_TOKEN, ## The token is missing, expired or not valid. Call [method set_token].
	FAILED, ## Trying again would not help, as with a ban or a save that is in use.
	CONNECTING, ## The first answer has not come yet.
}

## What the editor shows. It never opens [member save_directory].
enum Preview {
	OFF, ## Nothing.
	WORLD_FILE, ## [member world_file], anew whenever it is saved.
	SERVER, ## The server at [member address], with the token in VOXELFORGE_TOKEN.
}

const Client := preload("internal/client.gd")
const EditorPreview := preload("internal/editor_preview.gd")
const OriginShift := preload("internal/origin_shift.gd")
const Requests := preload("internal/requests.gd")
const Space := preload("internal/space.gd")
const Tiles := preload("internal/tiles.gd")
const Viewers := preload("internal/viewers.gd")

## Where the world comes from. Like the other settings outside [code]View[/code] and
## [code]Debris[/code], it is read by [method open].
@export var source := Source.OFFLINE
## Calls [method open] in the first frame, unless a script has opened or closed the world by then.
@export var auto_open := true
## Who makes the meshes.
@export var mode := Mode.STREAMED
## Shows this client's edits, and collides with them, before the server has them: all edits in local
## mode, and carves, fills and flattens when streamed. [member collision_only] turns it off.
@export var predict_edits := true
## What the editor shows around its camera.
@export var preview := Preview.WORLD_FILE

@export_group("Offline")
## The world file, as [code]voxelforge new[/code] writes one. To export a game whose world
## names maps or stamps, import each PNG as Keep File, and add the other files to the export's
## filter for files that are not resources.
@export_file("*.json") var world_file := ""
## The folder that keeps the edits, which [code]voxelforge serve --data[/code] can also host. If it
## is empty, nothing is kept.
@export var save_directory := "user://world"
## Takes the place of the world file's seed, unless it is 0.
@export var world_seed := 0
## Lets an existing save be opened with a changed world file or seed, and keeps its edits on top of
## the new terrain. Without this, a save that was made with other terrain is refused.
@export var revise_save := false

@export_group("Server")
## HOST:PORT, or several servers of one world with commas between them.
@export var address := "127.0.0.1:50051"
## Encrypts the connection, and checks the server's certificate against the system's roots.
@export var use_tls := false
## The roots to trust in place of the system's, in PEM. It implies [member use_tls].
@export_file("*.crt", "*.pem") var ca_file := ""
## Lets a token go unencrypted to another machine.
@export var allow_cleartext_token := false
## The folder that keeps the server's tiles and brushes between runs, such as
## [code]user://cache[/code]. If it is empty, nothing is kept.
@export var cache_directory := ""
## The most that [member cache_directory] holds.
@export_range(1, 4096, 1, "or_greater", "suffix:MiB") var cache_megabytes := 256

@export_group("View")
## The number of levels of detail, each of which doubles the view distance. With 0, the world's
## default is used.
@export_range(0, 9) var lod_count := 0
## How many tiles each level reaches from a viewer, from 2 to 8. With 0, the world's default is
## used.
@export_range(0, 8) var view_radius := 0
## How far from each viewer the terrain collides. Past 16 m, raise [member view_radius] with it, by
## one for each 8 m.
@export_range(4, 64, 1, "suffix:m") var collision_distance := 12.0
## The time that a frame may spend on building meshes and shapes. A group of tiles that takes longer
## is built out of sight over several frames, and then shown in one.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var upload_budget := 1.5
## Calls [method shift_origin] whenever the first viewer is this far from the scene's origin. With
## 0, it never does.
@export_range(0, 4096, 1, "or_greater", "suffix:m") var origin_shift_distance := 0.0

@export_group("Look")
## Gives materials of the world other textures than the generated ones.
@export var surfaces: Array[VoxelForgeSurface] = []
## The pixels along a side of each texture. Those in [member surfaces] are scaled to it.
@export_enum("256:256", "512:512", "1024:1024", "2048:2048") var texture_size := 512
## Draws all the terrain, in place of the addon's shader. COLOR holds the palette's colour in sRGB,
## CUSTOM0 four material ids, and CUSTOM1 their weights.
@export var material_override: Material
## Draws the rock that caps a stratum with no open sky. Without it, the scene's sky shows there.
@export var draw_sky_caps := true
## Draws the surfaces of seas, lakes and rivers. They never collide.
@export var draw_water := true
## Draws the water, in place of the addon's shader. UV holds the flow along this node's X and Z, in
## metres a second.
@export var water_material: Material
## Replaces the simple meshes of the world's scatter layers, and gives the layers collision shapes.
@export var scatter: Array[VoxelForgeScatter] = []
## Draws trees, grass and all else that the world scatters.
@export var draw_scatter := true

@export_group("Collision")
## Draws nothing, predicts nothing, and fetches only the finest tiles. A dedicated server's export
## always behaves as if this were set.
@export var collision_only := false
## The physics layers that the terrain is in.
@export_flags_3d_physics var collision_layer := 1
## The terrain's friction and bounce.
@export var physics_material: PhysicsMaterial

@export_group("Debris")
## Passes the body of each piece of loose rock to [method drop]. [member collision_only] turns it
## off.
@export var drop_pieces := true
## How long a dropped body stays.
@export_range(0.5, 120.0, 0.5, "or_greater", "suffix:s") var debris_lifetime := 12.0
## The greatest number of dropped bodies at one time. The oldest are freed first.
@export_range(0, 256) var max_debris := 24
## The physics layers that dropped bodies are in, of which there must be at least one. Each client
## simulates its own bodies, so by default they are in a layer that blocks no player.
@export_flags_3d_physics var debris_layer := 1 << 15

## The state of the connection. Read it only.
var state := State.CLOSED
## What is known of the world, or null before [signal joined]. Read it only.
var world: VoxelForgeWorld

var _space := Space.new(self)
var _viewers := Viewers.new(self)
var _client := Client.new(_report)
var _requests := Requests.new(_client, _space)
var _tiles: Tiles
var _token := ""
var _was_opened_or_closed := false
var _last_error := ""


func _init() -> void:
	if Engine.is_editor_hint():
		add_child(EditorPreview.new(self), false, INTERNAL_MODE_FRONT)
	# Runs before other nodes, so that a body with no ground is paused before it moves.
	process_physics_priority = -100


func _exit_tree() -> void:
	close()
	_was_opened_or_closed = false
	_viewers.release_all()


func _process(_delta: float) -> void:
	var deadline := Time.get_ticks_usec() + roundi(upload_budget * 1000.0)
	if auto_open and not _was_opened_or_closed and not Engine.is_editor_hint():
		open()
	if _tiles != null:
		_update_view()
		_take_events(deadline)


func _physics_process(_delta: float) -> void:
	if Engine.is_editor_hint():
		return
	var lead := _viewers.lead()
	if lead != null and 0.0 < origin_shift_distance \
			and origin_shift_distance < lead.global_position.length():
		_follow(lead)
	_viewers.hold_unsupported()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if not Client.is_available():
		warnings.append(Client.MISSING_LIBRARY)
	elif not _last_error.is_empty():
		warnings.append(_last_error)
	if source == Source.OFFLINE and world_file.is_empty():
		warnings.append("Choose a world file under Offline, or set the source to Server.")
	return warnings


## Opens the world that the settings name, after closing any other. It returns at once, and
## [signal state_changed] tells how it went.
func open() -> void:
	_open(source, save_directory)


## Drops the terrain and lets go of the save or the server. Requests that are under way finish with
## an error, and their edits may or may not be applied.
func close() -> void:
	_was_opened_or_closed = true
	_last_error = ""
	_client.close()
	_requests.abandon("The world was closed")
	if _tiles != null:
		_tiles.discard()
		_tiles = null
	world = null
	_set_state(State.CLOSED, "")


## Sets the token that a server asks for, before [method open] or at any time after. The token is
## not a property, so that it cannot be saved in a scene.
func set_token(token: String) -> void:
	_token = token
	if _client.is_open():
		_client.invoke(&"set_token", [token])


## Digs out a sphere. Rock that this cuts loose collapses.
func carve(centre: Vector3, radius: float) -> VoxelForgeEdit:
	return submit([VoxelForgeBrush.sphere(centre, radius)])


## Fills a sphere with the named material.
func add_rock(centre: Vector3, radius: float, material: StringName) -> VoxelForgeEdit:
	return submit([VoxelForgeBrush.sphere(centre, radius).adding(material)])


## Turns the rock within a sphere into the named material.
func paint(centre: Vector3, radius: float, material: StringName) -> VoxelForgeEdit:
	return submit([VoxelForgeBrush.sphere(centre, radius).painting(material)])


## Harvests an instance, which yields its layer's [member VoxelForgeWorld.ScatterLayer.yields]. The
## edit is refused if the instance has gone.
func harvest(instance: VoxelForgeInstance) -> VoxelForgeEdit:
	if instance == null:
		return _announce(_requests.refuse("The instance is null"))
	var brush := VoxelForgeBrush.sphere(from_voxels(instance.anchor_voxels), 0.025)
	return submit([brush.harvesting(instance.layer)])


## Puts an instance of a scatter layer on the surface within a metre of a point. The yaw is in
## radians, about this node's Y.
func plant(layer: StringName, point: Vector3, yaw := 0.0, instance_scale := 1.0) -> VoxelForgeEdit:
	var brush := VoxelForgeBrush.sphere(point, 1.0).planting(layer, instance_scale)
	return submit([brush.turned(Basis(global_basis.y.normalized(), yaw))])


## Applies brushes in order, all or none. Edits wait for a connection, and each is applied at most
## once. The options are:
## [br]- [code]author[/code], [code]metadata[/code] and [code]request_id[/code], which are strings.
## [br]- [code]automatic[/code], for an edit that must spare the world's routes.
## [br]- [code]collapse[/code], which also removes the rock that the brushes cut loose. By default
## it is true if every brush is a carve, flatten, smooth, erode or density offset that can dig.
## [br]- [code]power[/code], which spares every harder material.
## [br]- [code]max_added[/code] and [code]max_dug[/code]: cubic metres by material, past which the
## edit is refused. A material that is not listed has a cap of 0. The second needs the scope
## preview.
func submit(brushes: Array[VoxelForgeBrush], options: Dictionary = {}) -> VoxelForgeEdit:
	return _announce(_requests.submit(brushes, options, world))


## Tells what [method submit] would dig and add, or why it would be refused, and applies nothing.
## Brushes that can dig need the scope preview.
func preview_edit(
		brushes: Array[VoxelForgeBrush], options: Dictionary = {}, with_tiles := false
) -> VoxelForgePreview:
	return _requests.preview(brushes, options, with_tiles, world)


## Copies a box along this node's axes, grown to whole voxels, into a [VoxelForgePrefab].
func copy(centre: Vector3, size: Vector3) -> VoxelForgeCopy:
	return _requests.copy(centre, size)


## Sends the world a prefab, which it keeps for anyone's [method VoxelForgeBrush.paste]. It needs
## the scope upload. A paste may be submitted at once, but previewed only after the upload has
## finished.
func upload(prefab: VoxelForgePrefab) -> VoxelForgeEdit:
	return _announce(_requests.upload(prefab))


## Submits a line of an edit file, such as a claim or a route. Its lengths are in voxels.
func submit_json(line: String) -> VoxelForgeEdit:
	return _announce(_requests.edit(&"submit_json", [line]))


## Rolls back the edit with this [member VoxelForgeRequest.sequence]. It needs the scope undo.
func undo(sequence: int) -> VoxelForgeEdit:
	return _announce(_requests.edit(&"undo", [sequence]))


## As [method undo], for several edits, such as those of one stroke. All are undone, or none.
func undo_all(sequences: Array[int]) -> VoxelForgeEdit:
	return submit_json(JSON.stringify({"rollback": {"entries": sequences}}))


## With [member predict_edits], shows brushes that somebody else, such as the game's server, will
## submit under the request id that this returns. It returns an empty string after an error.
func predict(brushes: Array[VoxelForgeBrush], options: Dictionary = {}) -> String:
	return _requests.predict(brushes, options, world)


## Takes back what [method predict] showed, if it is still only predicted.
func withdraw(request_id: String) -> void:
	_client.invoke(&"withdraw", [request_id])


## Finds the first rock along a ray, and its material. Unlike a physics query, it reaches beyond the
## loaded tiles.
func cast_ray(from: Vector3, direction: Vector3, max_distance: float) -> VoxelForgeRay:
	return _requests.cast_ray(from, direction, max_distance)


## Finds up to [param count] places to stand, within [param radius] of a position.
func find_spawns(around: Vector3, count := 1, radius := 80.0) -> VoxelForgeSpawns:
	return _requests.find_spawns({"around": to_voxels(around)}, count, radius)


## Finds up to [param count] places to stand in one of [member VoxelForgeWorld.strata].
func find_spawns_in_stratum(stratum: int, count := 1, radius := 80.0) -> VoxelForgeSpawns:
	return _requests.find_spawns({"stratum": stratum}, count, radius)


## The transform of one of [member VoxelForgeWorld.spawn_points], with its origin on the floor and
## its -Z ahead. Players may have dug or built there, so call [method find_spawns] around it for a
## clear place to stand.
func get_spawn_transform(spawn_point: VoxelForgeWorld.SpawnPoint) -> Transform3D:
	var turn := Basis(Vector3.UP, deg_to_rad(spawn_point.yaw_degrees - 90.0))
	return Transform3D(global_basis * turn, from_voxels(spawn_point.floor_voxels))


## Finds a path between two points on floors, for one of [member VoxelForgeWorld.agents] or else the
## first. With a [param route_id], the answer also has a [member VoxelForgePath.route_line].
func find_path(from: Vector3, to: Vector3, agent := &"", route_id := "") -> VoxelForgePath:
	return _requests.find_path(from, to, agent, route_id)


## As [method find_path], and again whenever an edit breaks the path or opens the way, until
## [method cancel_watch]. At most 16 paths can be watched at once.
func watch_path(from: Vector3, to: Vector3, agent := &"") -> VoxelForgePathWatch:
	return _requests.watch_path(from, to, agent)


## Ends a watch at once, with an error.
func cancel_watch(watch: VoxelForgePathWatch) -> void:
	_requests.cancel_watch(watch, "The watch was cancelled")


## The instances in view that stand within [param bounds], of the named layers or else of all.
func get_instances(bounds: AABB, layers: Array[StringName] = []) -> Array[VoxelForgeInstance]:
	if _tiles == null:
		return []
	return _tiles.scatter.find(bounds.abs(), layers)


## The first instance along a ray, of the named layers or else of all, or null. An instance counts
## as the box around its [member VoxelForgeScatter.shape], or else around its mesh. Whatever is in
## [member collision_layer] stops the ray. It makes a physics query, so if physics runs on a
## separate thread, call it only from [method Node._physics_process].
func pick_instance(
		from: Vector3, direction: Vector3, max_distance: float, layers: Array[StringName] = []
) -> VoxelForgeInstance:
	if _tiles == null:
		return null
	var way := direction.normalized()
	var to := from + way * max_distance
	var query := PhysicsRayQueryParameters3D.create(from, to, collision_layer)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	var end: Vector3 = hit.get("position", to)
	# The ray may have stopped exactly on a face of an instance's box, so look a little further.
	return _tiles.scatter.pick(from, end + 0.01 * way, layers)


## Adds a body that has no parent, at its transform in global space, and frees it after
## [member debris_lifetime]. The terrain sets the body's layers, and provides collision around it
## while it is within the finest tiles. Outside those tiles the body is paused.
func drop(body: RigidBody3D) -> void:
	if _tiles == null:
		body.queue_free()
	else:
		_tiles.debris.add(body)


## Tells rock from air at each point. Asking for materials needs the scope snapshot.
func sample(points: PackedVector3Array, with_materials := false) -> VoxelForgeSamples:
	return _requests.sample(points, with_materials)


## Finishes once physics queries within [param bounds] meet the terrain as it is after the edit
## [param sequence], or later, with any predictions on top. It brings in the tiles that it needs,
## even far from every viewer. Outside the token's area, it waits for a token that allows it.
func wait_for_collision(bounds: AABB, sequence := 0) -> VoxelForgeWait:
	var wait := _requests.wait_for_tiles(bounds, sequence)
	if _tiles != null:
		_update_view()
	return wait


## Ends a wait at once, with an error.
func cancel_wait(wait: VoxelForgeWait) -> void:
	_requests.cancel_wait(wait, "The wait was cancelled")


## Whether all the terrain within [param bounds] collides now.
func is_collision_ready(bounds: AABB) -> bool:
	return _tiles != null and _tiles.collision.covers(_space.box_to_voxels(bounds))


## Whether the token lets this client edit, query and have a viewer at a point.
func is_in_area(point: Vector3) -> bool:
	return world == null or world._area_holds(to_voxels(point))


## The global bounds of the token's area, or an empty box if the token has no area.
func get_area() -> AABB:
	if world == null or world.area_voxels.is_empty():
		return AABB()
	return _space.box_from_voxels(world.area_voxels)


## Moves the whole scene so that what is now at [param centre] lies within a metre of the origin,
## where floats are finest. The tiles move, and every other 3D node under this node's parent.
func shift_origin(centre: Vector3) -> void:
	var offset := _space.shift_origin(centre)
	if _tiles != null:
		_tiles.shift(offset)
	OriginShift.move_scene(self, offset)
	origin_shifted.emit(offset)


## The world's own x, y and z of a position, in voxels with z up. They do not change when the origin
## shifts, so save and send these.
func to_voxels(point: Vector3) -> PackedFloat64Array:
	return _space.to_voxels(point)


## The inverse of [method to_voxels].
func from_voxels(voxels: PackedFloat64Array) -> Vector3:
	return _space.from_voxels(voxels)


func _open(from: Source, save: String) -> void:
	close()
	var draws := not (collision_only or OS.has_feature("dedicated_server"))
	var options := {"mode": mode, "material_weights": draws}
	# A game's server relies on its collision to rule on play, so that must hold no predicted edits.
	options["no_prediction"] = not (predict_edits and draws)
	# One core is left to the game.
	options["mesh_threads"] = clampi(OS.get_processor_count() - 1, 1, 4)
	var problem := ""
	if not global_basis.get_scale().is_equal_approx(Vector3.ONE):
		problem = "The terrain must not be scaled"
	elif from == Source.OFFLINE:
		options["revise_save"] = revise_save
		problem = _client.open_offline(options, world_file, save, world_seed)
	else:
		options.merge({"address": address, "token": _token, "use_tls": use_tls})
		options["allow_cleartext_token"] = allow_cleartext_token
		options["cache_directory"] = ProjectSettings.globalize_path(cache_directory)
		options["cache_megabytes"] = cache_megabytes
		problem = _client.open_server(options, ca_file)
	if not problem.is_empty():
		_set_state(State.FAILED, problem)
		return
	_tiles = Tiles.new(self, _client, _space, draws)
	_tiles.collision.changed.connect(collision_changed.emit)
	_tiles.instance_removed.connect(instance_removed.emit)
	_tiles.piece_fell.connect(piece_fell.emit)
	add_child(_tiles, false, INTERNAL_MODE_BACK)
	_set_state(State.CONNECTING, "")


func _update_view() -> void:
	var boxes: Array[PackedFloat64Array] = []
	var reach := clampf(collision_distance, VoxelForgeViewer.HOLD_RADIUS, 64.0)
	for point in _viewers.positions():
		boxes.append(_space.box_to_voxels(AABB(point, Vector3.ZERO).grow(reach)))
	for box in _requests.awaited_boxes():
		# One viewpoint outside the area would have the whole view refused.
		if world != null and world._area_holds(Space.centre_of(box)):
			boxes.append(box)
	var viewpoints := PackedFloat64Array()
	for box in boxes:
		viewpoints.append_array(Space.centre_of(box))
	_tiles.collision.want(boxes + _tiles.debris.boxes())
	_client.set_view(viewpoints, lod_count if _tiles.draws else 1, view_radius)


## Events stay in order, so an event that follows a group of tiles is handled only once that group
## is in place.
func _take_events(deadline: int) -> void:
	# Any signal's handler may close the world.
	while _tiles != null and _tiles.work_until(deadline):
		var event := _client.poll()
		if event.is_empty():
			return
		_handle(event)
		if Time.get_ticks_usec() >= deadline:
			return


func _handle(event: Dictionary) -> void:
	var reason: String = event.get("reason", "")
	match event["kind"]:
		"tile_group":
			_tiles.begin(event)
		"joined", "revised":
			world = VoxelForgeWorld.new(event)
			_tiles.dress(world)
			(joined if event["kind"] == "joined" else revised).emit()
		"edit_finished", "query_finished", "tiles_ready":
			_requests.answer(event, world)
		"path_changed":
			_requests.change_path(event, world)
		"view_complete":
			if event["number"] == _client.view_number:
				view_completed.emit(event["sequence"])
		"view_refused":
			_report(reason)
		"connection_changed":
			var next: State = event["state"]
			_set_state(next, reason)
		"token_accepted":
			if world != null:
				world._read_access(event)
			token_accepted.emit()
		"token_expiring":
			token_expiring.emit(event["milliseconds"] / 1000.0)
		"reset":
			_tiles.clear()
			_requests.renew_waits()
			world_reset.emit(reason)
		"fell_back_to_streaming":
			push_warning("VoxelForge: streaming in place of local mode: " + reason)


func _set_state(next: State, reason: String) -> void:
	if next == state and reason in ["", _last_error]:
		return
	state = next
	if next == State.FAILED:
		_requests.cancel_waits(reason)
	if next == State.CONNECTED:
		_last_error = ""
		update_configuration_warnings()
	elif not reason.is_empty():
		_report(reason)
	if state == next:
		state_changed.emit(next, reason)


func _follow(lead: Node3D) -> void:
	var before := lead.global_position
	shift_origin(before)
	if is_instance_valid(lead) and lead.global_position == before:
		origin_shift_distance = 0.0
		_report("The origin cannot follow %s, which is not under the terrain's parent" % lead.name)


func _announce(edit: VoxelForgeEdit) -> VoxelForgeEdit:
	edit.finished.connect(_on_edit_finished.bind(edit), CONNECT_ONE_SHOT)
	return edit


func _on_edit_finished(edit: VoxelForgeEdit) -> void:
	edit_finished.emit(edit)


func _report(message: String) -> void:
	_last_error = message
	push_error("VoxelForge: " + message)
	update_configuration_warnings()
	error_occurred.emit(message)
