extends SceneTree
## The body of scripts/bench-godot. It flies through wooded hills and caves while drilling.

const TRIALS = 3
const FRAMES = 900
const FRAMES_PER_SECOND = 60
const METRES_PER_SECOND = 12.0
const FRAMES_PER_DIG = 6
const DRILL_RADIUS = 1.5
## Each flight's stratum. It starts from the first spawn there.
const FLIGHTS = {"surface": 0, "caves": 1}

var terrain = VoxelForgeTerrain.new()
var viewer = VoxelForgeViewer.new()

var _spent_usec = 0
var _started_usec = 0


func _initialize():
	Engine.max_fps = FRAMES_PER_SECOND
	# Meshes are still handed to the renderer, if there is one, but no picture is drawn.
	RenderingServer.render_loop_enabled = false
	terrain.world_file = "res://tests/downs.json"
	terrain.save_directory = ""
	terrain.origin_shift_distance = 100.0
	terrain.texture_size = 256
	var scene = Node3D.new()
	scene.add_child(viewer)
	scene.add_child(terrain)
	scene.add_child(Probe.new(-1000, _start_timing))
	scene.add_child(Probe.new(1000, _stop_timing))
	root.add_child(scene)
	await terrain.joined
	var engine = ProjectSettings.get_setting("physics/3d/physics_engine")
	for flight in FLIGHTS:
		var results = []
		for trial in TRIALS:
			# With no save, each trial starts from untouched terrain and empty caches.
			terrain.open()
			await terrain.joined
			results.append(await fly(FLIGHTS[flight]))
		results.sort_custom(func(first, second): return first.p99 < second.p99)
		print("%s, %s, %s, by p99:" % [DisplayServer.get_name(), engine, flight])
		for result in results:
			print("  ", result.figures)
	quit()


func fly(stratum):
	var spawns = terrain.find_spawns_in_stratum(stratum)
	await spawns.finished
	viewer.position = spawns.centres[0]
	await physics_frame
	await terrain.view_completed

	var times = []
	var digs = []
	var held_frames = 0
	await process_frame
	for frame in FRAMES:
		_spent_usec = 0
		viewer.position += Vector3(0.8, 0, 0.6) * METRES_PER_SECOND / FRAMES_PER_SECOND
		var below = viewer.position + 30.0 * Vector3.DOWN
		var query = PhysicsRayQueryParameters3D.create(viewer.position + 14.0 * Vector3.UP, below)
		var ground = root.world_3d.direct_space_state.intersect_ray(query)
		if stratum == 0 and ground:
			viewer.position.y = move_toward(viewer.position.y, ground.position.y + 2.0, 0.5)
		if frame % FRAMES_PER_DIG == 0:
			var target = ground.position if stratum == 0 and ground else viewer.position
			_start_timing()
			digs.append(terrain.carve(target, DRILL_RADIUS))
			_stop_timing()
		await process_frame
		times.append(_spent_usec / 1000.0)
		held_frames += int(viewer.is_held)

	# A low time would mean little if the work were only put off.
	var stopped = Time.get_ticks_msec()
	if not digs.back().is_finished:
		await digs.back().finished
	var here = AABB(viewer.position, Vector3.ONE)
	await terrain.wait_for_collision(here, digs.back().sequence).finished
	times.sort()
	var figures = "p50 %.2f ms, p99 %.2f ms, max %.2f ms; " % [
		times[int(FRAMES * 0.5)], times[int(FRAMES * 0.99)], times.back(),
	] + "%d of %d digs met rock; %d frames held; the last dig collided after %d ms" % [
		digs.filter(func(dig): return not dig.dug.is_empty()).size(), digs.size(),
		held_frames, Time.get_ticks_msec() - stopped,
	]
	return {"p99": times[int(FRAMES * 0.99)], "figures": figures}


func _start_timing():
	_started_usec = Time.get_ticks_usec()


func _stop_timing():
	_spent_usec += Time.get_ticks_usec() - _started_usec


## Calls back before or after every other node, in each frame and each step of the physics.
class Probe:
	extends Node

	var _callback

	func _init(priority, callback):
		process_priority = priority
		process_physics_priority = priority
		_callback = callback

	func _process(_delta):
		_callback.call()

	func _physics_process(_delta):
		_callback.call()
