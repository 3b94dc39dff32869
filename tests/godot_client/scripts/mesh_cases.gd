extends "case.gd"
## What is drawn, frame by frame.

## Within this many metres of the viewer lie two levels and their seams, but not the view's rim.
const CHECKED_REACH = 30.0
const UNITS_PER_METRE = 1024.0

var _open_edges_by_mesh = {}


func test_no_frame_has_a_crack_while_the_viewer_moves_and_digs():
	terrain.world_file = "res://tests/downs.json"
	terrain.draw_water = false
	terrain.lod_count = 3
	terrain.view_radius = 2
	var viewer = await open_at(Vector3(100, -45, 100))
	var ground = (await finished(terrain.cast_ray(Vector3(104, 0, 104), Vector3.DOWN, 99))).position
	viewer.position = ground
	await applied(terrain.carve(ground, 1.0), ground)
	await steps(30)

	# With no budget, each frame builds one mesh or shape.
	terrain.upload_budget = 0.0
	viewer.position.x += 9.0
	var wait = terrain.wait_for_collision(around(viewer.position), 2)
	terrain.carve(ground, 3.0)
	var shown = []
	var changes = 0
	var frames_with_hidden_meshes = 0
	var completions = []
	terrain.view_completed.connect(func(sequence): completions.append(sequence))
	while not (wait.is_finished and 2 in completions):
		await process_frame
		frames_with_hidden_meshes += int(visible_meshes() != tile_nodes("MeshInstance3D"))
		if visible_meshes() != shown:
			shown = visible_meshes()
			changes += 1
			expect_equal(count_cracks(shown, ground), 0, "cracks")
	expect(changes >= 3, "several groups")
	expect(frames_with_hidden_meshes > 2 * changes, "groups to be built over several frames")

	var seamless = shown.filter(func(mesh): return not mesh.get_parent().name.ends_with("seams"))
	expect(count_cracks(seamless, ground) > 0, "cracks with the seams left out")


func test_front_faces_and_weights_are_as_godot_takes_them():
	await open_at(GROUND)
	await applied(terrain.carve(GROUND, 4.0), GROUND)
	var sums = {}
	var blended = 0
	var backward = 0
	for instance in visible_meshes():
		var arrays = instance.mesh.surface_get_arrays(0)
		var points = arrays[Mesh.ARRAY_VERTEX]
		var indices = arrays[Mesh.ARRAY_INDEX]
		for first in range(0, indices.size(), 3):
			var corners = indices.slice(first, first + 3)
			var face = Plane(points[corners[0]], points[corners[1]], points[corners[2]])
			if instance.get_parent().name == "ground" and instance.position.y > -30.0:
				backward += int(face.normal.dot(arrays[Mesh.ARRAY_NORMAL][corners[0]]) < 0.0)
		var weights = arrays[Mesh.ARRAY_CUSTOM1]
		for first in range(0, weights.size(), 4):
			var sum = weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3]
			sums[roundi(255 * sum)] = true
			blended += int(weights[first] < 1.0)
	expect_equal(sums.keys(), [255], "the sums of the weights")
	expect_equal(backward, 0, "triangles that face the rock")
	expect(blended > 100, "blends between the grass, gold and stone in the hole")


func test_the_terrain_follows_the_camera_and_forgets_what_it_leaves():
	var camera = Camera3D.new()
	camera.position = GROUND
	scene.add_child(camera)
	terrain.material_override = StandardMaterial3D.new()
	scene.add_child(terrain)
	await terrain.view_completed
	var count = tile_nodes("Node").size()
	expect_equal(visible_meshes()[0].material_override, terrain.material_override, "the material")
	for offset in [Vector3(3000, 0, 0), Vector3(-3000, 0, 0)]:
		camera.position += offset
		await terrain.view_completed
		expect_near(hit(camera.position + Vector3.UP), camera.position, 0.01, "the surface")
	expect_equal(tile_nodes("Node").size(), count, "nodes after a trip and back")


func visible_meshes():
	return tile_nodes("MeshInstance3D").filter(func(mesh): return mesh.visible)


## Counts the edges near a place that have no opposite edge. An overlap leaves some too.
func count_cracks(meshes, centre):
	var balance = {}
	for instance in meshes:
		var id = instance.get_instance_id()
		if not _open_edges_by_mesh.has(id):
			_open_edges_by_mesh[id] = open_edges(instance, centre)
		for edge in _open_edges_by_mesh[id]:
			add_edge(balance, edge[0], edge[1], _open_edges_by_mesh[id][edge])
	return balance.size()


func open_edges(instance, centre):
	var balance = {}
	var region = around(centre, CHECKED_REACH)
	if not (instance.global_transform * instance.get_aabb()).grow(0.1).intersects(region):
		return balance
	var arrays = instance.mesh.surface_get_arrays(0)
	var corner = Vector3i(instance.position * UNITS_PER_METRE)
	var points = Array(arrays[Mesh.ARRAY_VERTEX]).map(
			func(point): return corner + Vector3i((point * UNITS_PER_METRE).round())
	)
	var indices = arrays[Mesh.ARRAY_INDEX]
	for index in indices.size():
		var next = index - 2 if index % 3 == 2 else index + 1
		add_edge(balance, points[indices[index]], points[indices[next]], 1)
	for edge in balance.keys():
		if not region.has_point(edge[0] / UNITS_PER_METRE):
			balance.erase(edge)
	return balance


func add_edge(balance, from, to, count):
	if from == to:
		return
	var edge = [from, to] if from < to else [to, from]
	balance[edge] = balance.get(edge, 0) + (count if from < to else -count)
	if balance[edge] == 0:
		balance.erase(edge)
